"""A designer's own game: from its telemetry to ranked and designed levels."""
