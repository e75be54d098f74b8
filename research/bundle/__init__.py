"""A zip of answers with their evidence, which another machine can check."""
