"""The parts of a `Domain`: a small core that every game has, and optional parts with plain defaults."""
