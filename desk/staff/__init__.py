"""These modules carry out what staff do with tickets, issues and customers."""
