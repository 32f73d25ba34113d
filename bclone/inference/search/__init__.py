"""The search for the best values: an optimizer is led through a plan's stages."""
