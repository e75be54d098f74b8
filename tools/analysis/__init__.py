"""Typed analyses: from a question to a plan, and from a plan to pandas code."""
