"""From a posterior and recordings to named checks. It knows no wording."""
