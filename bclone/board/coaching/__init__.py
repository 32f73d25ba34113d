"""Training that adapts: a ladder of levels, a belief about where the player stands on it, and the next step."""
