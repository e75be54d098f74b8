"""Brings an answer up to date, and says what has changed."""
