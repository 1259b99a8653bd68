"""Scripted evaluation runs and replays."""
