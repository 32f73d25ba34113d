"""Studies of levels with ramps."""
