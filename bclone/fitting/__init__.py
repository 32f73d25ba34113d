"""From recordings to a profile, for any domain and any optimizer."""
