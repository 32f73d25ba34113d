"""Simulated studies of tasks that a researcher brings, with people who are not the built-in model."""
