"""The tutorials must find what their simulated players hide. They are whole fits, and too slow for the tests."""

import csv
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(script: str) -> str:
    return subprocess.check_output([sys.executable, EXAMPLES / script], text=True)


def pendulum_recovers_the_return() -> bool:
    returns = {name: float(value) for name, value in map(str.split, run("pendulum.py").splitlines()[1:])}
    print(returns)
    return abs(returns["clone"] / returns["hidden"] - 1) <= 0.05 and returns["default"] < 2 * returns["hidden"]


def paper_finds_the_habit() -> bool:
    run("paper/raw_episodes.py")
    print(run("paper/analysis.py"))
    rows = csv.DictReader(Path("table.csv").read_text(encoding="utf-8").splitlines())
    return [row["parameter"] for row in rows if row["clear"] == "True"] == ["repeat"] and Path("figure.pdf").exists()


sys.exit(not (pendulum_recovers_the_return() and paper_finds_the_habit()))
