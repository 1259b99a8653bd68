"""The remote model reads and writes, at Groq or on any OpenAI-compatible server."""
