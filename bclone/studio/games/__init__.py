"""The games made of decisions, live: a session for each, and one place for their recordings."""
