"""Levels in the formats of other tools. A reader gives a table with the keys of our TOML files."""
