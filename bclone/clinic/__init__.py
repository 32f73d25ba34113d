"""Players and their visits: what is stored, what is measured, and what counts as a change."""
