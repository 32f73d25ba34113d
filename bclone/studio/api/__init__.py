"""The routes that the pages call, one module a subject."""
