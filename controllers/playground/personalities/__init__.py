"""The built-in personalities, as files to copy and edit."""
