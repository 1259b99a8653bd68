"""These modules read a raw mail."""
