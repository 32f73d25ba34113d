"""The common look of figures and pages."""
