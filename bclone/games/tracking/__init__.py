"""The cursor task as a domain."""
