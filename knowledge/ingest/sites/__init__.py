"""From a help site's address to its articles."""
