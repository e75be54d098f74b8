"""Everyday business questions, model-written from the tables without sight of the parser."""
