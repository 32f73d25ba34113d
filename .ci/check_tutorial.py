"""The Gymnasium tutorial must recover its teacher's return. It is a whole fit, and too slow for the tests."""

import subprocess
import sys
from pathlib import Path

printed = subprocess.check_output([sys.executable, Path(__file__).parents[1] / "examples/pendulum.py"], text=True)
returns = {name: float(value) for name, value in map(str.split, printed.splitlines()[1:])}
print(returns)
sys.exit(not (abs(returns["clone"] / returns["hidden"] - 1) <= 0.05 and returns["default"] < 2 * returns["hidden"]))
