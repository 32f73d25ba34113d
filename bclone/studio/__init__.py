"""The browser application: a server over the workspace, and the pages in `static/`."""
