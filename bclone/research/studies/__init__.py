"""From a study file to its trials, their comparison, and tables and figures."""
