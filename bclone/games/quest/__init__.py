"""The quest as a domain."""
