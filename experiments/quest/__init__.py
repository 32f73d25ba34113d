"""Experiments on the quest. The paper has none, so these and their targets are ours."""
