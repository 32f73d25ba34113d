"""The built-in levels. Recordings refer to them by name, so a released level never changes."""
