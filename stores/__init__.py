"""All that is kept: SQL, the vector index, checkpoints and outside records."""
