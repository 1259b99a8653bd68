"""These stores keep the knowledge and its vectors."""
