"""The team's MCP server, whose tools carry out approved actions."""
