"""The tilting-board game as a domain."""
