"""What comes after a fit: comparing models, pooling players, following learning, and recovery."""
