"""Search the web and read its pages."""
