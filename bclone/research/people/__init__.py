"""From one table of several people to their clones, tables and a figure."""
