"""Cordon & Search in Discord."""
