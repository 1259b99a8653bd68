"""These records are what the desk keeps and shows."""
