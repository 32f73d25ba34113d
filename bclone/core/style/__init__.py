"""How someone plays, told from their behaviour and not from a model."""
