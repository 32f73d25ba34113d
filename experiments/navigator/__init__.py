"""The experiments of Ball (2018), and ours beyond them."""
