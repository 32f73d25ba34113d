"""Where a person stood, from a board's `corners` or from force `plates`, and the measures of their `sway`."""
