"""These stores keep customers and all that they have said."""
