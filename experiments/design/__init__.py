"""Studies of previews and of designed levels."""
