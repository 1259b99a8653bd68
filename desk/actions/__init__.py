"""Approving actions, settling their outcomes, and granting them autonomy."""
