"""Floor 2: one folder for each game, which joins its world to its models."""
