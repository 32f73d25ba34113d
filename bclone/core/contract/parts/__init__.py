"""The optional parts of a game. Each has plain defaults, and a game replaces only what it can do better."""
