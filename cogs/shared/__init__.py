"""The commands that serve both games."""
