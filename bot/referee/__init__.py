"""Runs one command against any game: lock, load, decide, commit."""
