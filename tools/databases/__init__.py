"""Connected databases: listing, profiling and querying them, and never writing."""
