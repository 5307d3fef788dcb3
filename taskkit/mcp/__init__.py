"""The MCP server: a thin face over the library, for coding agents."""
