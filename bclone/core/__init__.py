"""Floor 1: the game contract, the clone, the door for recordings, and playing, scoring, checking and previewing."""
