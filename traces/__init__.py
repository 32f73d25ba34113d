"""Recorded play: the trace type, its files and the distances between runs."""
