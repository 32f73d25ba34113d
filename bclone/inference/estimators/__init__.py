"""Ways from recordings and a prior to draws. `contract.py` says what they share."""
