"""Levels for a player who is not in the room: predict their play, and evolve layouts to a target."""
