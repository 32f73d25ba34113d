"""Studies of the running studio."""
