"""These queries give the figures and lists that staff read."""
