"""What is measured in a visit without any model."""
