"""Space Navigator (Bindewald), as Ball (2018) used it: ships, planets, and a scoring rule that changes."""
