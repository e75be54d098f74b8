"""Conversations, uploads, runs and events, in SQLite or PostgreSQL."""
