"""Chatwoot, where Tierone is an agent bot."""
