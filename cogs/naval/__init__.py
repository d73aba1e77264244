"""The naval search in Discord."""
