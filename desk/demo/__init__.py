"""The demo runs a fictional company."""
