"""Optimizers behind one ask-and-tell contract over the unit box. They know no game."""
