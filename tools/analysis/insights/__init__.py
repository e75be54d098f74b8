"""Examines a table with no question asked, and says which of its patterns beat chance."""
