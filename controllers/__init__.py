"""Parameter spaces and agents, one sub-package a game."""
