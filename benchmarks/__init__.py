"""Measurements. Each module prints its figures as JSON; docs/performance.md says how to run them."""
