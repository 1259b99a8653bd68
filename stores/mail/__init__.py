"""These stores keep the mail that came in and went out."""
