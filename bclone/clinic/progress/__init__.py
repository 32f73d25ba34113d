"""What is followed from visit to visit, and whether it has changed."""
