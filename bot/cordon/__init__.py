"""Flames of War Cordon & Search, as pure rules."""
