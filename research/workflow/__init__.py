"""The durable run that takes a question to a report."""
