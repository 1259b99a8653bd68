"""Reading and writing language, locally or with Groq."""
