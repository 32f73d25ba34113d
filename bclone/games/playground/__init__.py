"""The playground as a domain."""
