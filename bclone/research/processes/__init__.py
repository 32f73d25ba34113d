"""Running tasks in local processes or on a cluster."""
