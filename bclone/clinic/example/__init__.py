"""The simulated example patient."""
