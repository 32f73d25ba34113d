"""Many levels at once, which span difficulty and a second trait."""
