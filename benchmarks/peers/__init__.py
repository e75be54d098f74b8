"""Citecrew beside GPT Researcher, on the same practice web and with the same model."""
