"""Domains join a world to its agents. The rest of the toolkit sees a game only through `Domain`."""
