"""Plotly figures drawn as pictures, with no browser."""
