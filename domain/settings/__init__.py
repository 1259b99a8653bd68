"""The settings come from the environment or from `tierone.toml`."""
