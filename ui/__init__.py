"""The page, the command line and the HTTP API. They show things and decide nothing."""
