"""A ball in a maze on a tilting board, on Pymunk and on its compiled twin."""
