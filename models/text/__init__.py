"""These modules turn text into sentences, terms and vectors."""
