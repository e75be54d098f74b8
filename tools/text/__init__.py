"""Split, rank and check text."""
