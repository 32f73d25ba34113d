"""The clone, the file that stores it, and the way from whatever a user names to one."""
