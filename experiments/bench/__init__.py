"""A test bench: simulated players who share no code and no control law with any fitted model."""
