"""These modules hold the connection, the tables and their migrations."""
