"""A clone as source code that plays inside a game engine."""
