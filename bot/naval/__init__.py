"""World in Flames naval search, as pure rules."""
