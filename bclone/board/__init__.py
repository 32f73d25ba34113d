"""Floor 4: what a designer or a coach does with a clone of the board."""
