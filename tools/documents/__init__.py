"""Turn pages and uploaded documents into text."""
