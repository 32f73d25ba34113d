"""Floor 4: what a therapist does with players and their visits."""
