"""From a model, recordings and settings to stages, starts and a budget."""
