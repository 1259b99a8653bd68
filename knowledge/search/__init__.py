"""These modules find the knowledge that answers a question."""
