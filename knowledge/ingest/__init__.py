"""These modules turn files into sources, and sources into sections."""
