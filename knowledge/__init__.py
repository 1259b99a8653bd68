"""Loading, chunking and searching what the company knows."""
