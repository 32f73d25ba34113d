"""What a model sees of a Gymnasium game, and the built-in model that plays any small one."""
