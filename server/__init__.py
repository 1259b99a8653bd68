"""The HTTP API, the console and the customer chat."""
