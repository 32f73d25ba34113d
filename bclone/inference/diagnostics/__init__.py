"""Checks of a fitted clone, and of a game against its contract."""
