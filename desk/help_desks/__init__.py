"""Working inside another help desk. What is particular to each one is in `channels/`."""
