"""How much each run counts when recent ones are favoured."""

import numpy as np

from bclone.traces.trace import Floats


def run_weights(runs: int, recent: float | None) -> Floats:
    """A run counts half as much as the one `recent` runs later. Without `recent`, all count once."""
    ages = np.arange(runs)[::-1]
    return np.maximum(0.5 ** (ages / recent), 1e-12) if recent else np.ones(runs)
