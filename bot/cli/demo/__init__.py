"""The real cogs on a simulated Discord, for the demo and the tests."""
