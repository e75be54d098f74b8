"""Judges a claim against its evidence, on this computer."""
