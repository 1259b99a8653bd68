"""Reading and writing language, locally or with a remote model."""
