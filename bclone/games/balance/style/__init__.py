"""The traits of play on the board, their sentences and their pictures."""
