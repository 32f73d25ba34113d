"""The navigator as a domain."""
