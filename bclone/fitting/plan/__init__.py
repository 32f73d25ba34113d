"""From a model and recordings to stages, starts and a budget."""
