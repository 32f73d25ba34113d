"""Floor 4: what a researcher does with many fits: studies, tuning and analysis."""
