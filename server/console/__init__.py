"""The pages in which staff work."""
