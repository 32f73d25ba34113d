"""The schoolyard of Sandercock (2009): children move, wait and trade insults."""
