"""These modules read rows from JSON Lines, CSV and Excel."""
