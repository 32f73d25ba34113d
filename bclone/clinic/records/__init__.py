"""Players, visits, runs and levels as a workspace stores them."""
