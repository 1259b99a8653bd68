"""The remote model reads and writes through Groq."""
