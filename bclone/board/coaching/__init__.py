"""Training that adapts: a ladder of levels, where the player's clone stands on it, and the next step."""
