"""These modules carry out what admins do."""
