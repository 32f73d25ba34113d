"""The experiments of Sandercock (2009), and ours beyond them."""
