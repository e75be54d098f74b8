"""Run analysis code in a confined worker process."""
