"""Turns a plan into readable pandas code. Names and values enter it only through `repr`."""
