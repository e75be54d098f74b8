"""The measured error rates of "supported", from `benchmarks.claims` and `benchmarks.planted`."""

ERROR_RATES = "The check can be wrong, most often about a detail that the source leaves out."
