"""The navigator's three agents: one picks targets, one draws lines, and one avoids collisions."""
