"""Search services, one module each."""
