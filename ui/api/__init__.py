"""The HTTP API under /api/v1, and the MCP tools."""
