"""Studies of the likelihood, of model comparison, of groups and of learning."""
