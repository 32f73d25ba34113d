"""Levels for a prescription: one way with a ramp for each repetition, and hazards on the flat between them."""
