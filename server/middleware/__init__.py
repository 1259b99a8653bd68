"""These modules check, limit and record each request."""
