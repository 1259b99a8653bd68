"""The one entry point, which builds everything from settings."""
