"""A cursor with inertia, steered along a moving line: the task of Yamagami, Howell, Roth and Burden (2019)."""
