"""Searching, reading, ranking and computing. Nothing here knows of models or conversations."""
