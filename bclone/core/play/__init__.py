"""What can be done with a clone in any game: let it play, score it, check it and preview a level."""
