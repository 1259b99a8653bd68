"""These modules read articles from Markdown, HTML, PDF, Word and text."""
