"""Many fits at once: studies, tuning and batches, on local processes or a cluster."""
