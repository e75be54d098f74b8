"""Read and profile tables."""
