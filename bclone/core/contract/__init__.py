"""What a game must and may supply, and how games and models are found by name."""
