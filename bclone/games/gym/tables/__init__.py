"""Tidy tables of episodes: a header, and one row a step."""
