"""Any Gymnasium environment as a domain."""
