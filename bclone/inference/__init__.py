"""Floor 3: from recordings to a clone. `fit.py` plans, estimates, diagnoses and summarises, in that order."""
