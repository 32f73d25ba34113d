"""Read the study's three tables: levels.csv, trials.csv and presses.csv."""

import csv
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import bclone
from bclone.experiments.dodge.domain import Dodge, as_trace
from bclone.experiments.dodge.game import NOISES, SPEED, START_X, Layout, Level, level_name

COLUMNS = {
    "levels.csv": "level kind x y width height drift_px_per_frame",
    "trials.csv": "person run level drift noise won",
    "presses.csv": "person run level frame key duration_frames x exact",
}


class Row(NamedTuple):
    cells: dict[str, str]
    path: Path
    line: int

    def number(self, name: str) -> float:
        try:
            return float(self.cells[name] or "")
        except ValueError:
            problem = f"'{name}' must be a number, and is '{self.cells[name] or ''}'."
            raise bclone.InputError(problem, self.path, self.line) from None


class Trial(NamedTuple):
    person: str
    run: str
    level: Level
    won: bool


def read_game(folder: Path) -> Dodge:
    shapes: dict[int, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for row in _rows(folder / "levels.csv"):
        numbers = [row.number(name) for name in ("x", "y", "width", "height", "drift_px_per_frame")]
        shapes[int(row.number("level"))][row.cells["kind"]].append(numbers)
    levels = []
    for number, own in sorted(shapes.items()):
        obstacles, zones = (np.reshape(own[kind], (-1, 5)) for kind in ("obstacle", "drift_zone"))
        layout = Layout(obstacles[:, :4], zones, end=own["end"][0][1])
        levels += [Level(number, drifts, noise, layout) for drifts, noise in product((False, True), NOISES)]
    return Dodge(levels)


def read_trials(folder: Path, game: Dodge, numbers: Container[int]) -> list[Trial]:
    """Who won which run, on the levels with these numbers. A run without an outcome is left out."""
    trials = []
    for row in _rows(folder / "trials.csv"):
        if int(row.number("level")) in numbers and row.cells["won"]:
            level = game.load_level(level_name(int(row.number("level")), row.number("drift") == 1, row.cells["noise"]))
            trials.append(Trial(row.cells["person"], row.cells["run"], level, row.number("won") == 1))
    return trials


def read_runs(folder: Path, trials: Sequence[Trial]) -> dict[str, list[bclone.Trace]]:
    """Each person's recordings of these trials."""
    presses = defaultdict(list)
    for row in _rows(folder / "presses.csv"):
        presses[row.cells["person"], row.cells["run"], int(row.number("level"))].append(row)
    runs = defaultdict(list)
    for trial in trials:
        runs[trial.person].append(_rebuilt(trial, presses[trial.person, trial.run, trial.level.number]))
    return dict(sorted(runs.items()))


def write_table(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])


def _rebuilt(trial: Trial, presses: Sequence[Row]) -> bclone.Trace:
    """Only presses were logged. So replay them, and bend the path through the places that are known."""
    drift = trial.level.drift
    keys, known, last_onset = np.zeros(len(drift)), {0: START_X}, 0
    for press in presses:
        if 0 < (onset := int(press.number("frame"))) < len(keys):
            keys[onset - 1], last_onset = 0, onset
            keys[onset : onset + int(press.number("duration_frames"))] = int(press.number("key"))
            if press.number("exact") == 1:
                known[onset] = press.number("x")
    x = START_X + np.concatenate([[0], np.cumsum(SPEED * keys + drift)[:-1]])
    x += np.interp(np.arange(len(x)), list(known), np.array(list(known.values())) - x[list(known)])
    # When a lost run ended is unknown.
    end = len(x) if trial.won else last_onset + 2
    return as_trace(trial.level, x[:end], keys[:end], trial.won)


def _rows(path: Path) -> Iterator[Row]:
    if not path.is_file():
        raise bclone.InputError("this table of the Dodge data is missing.", path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file)
        if missing := [name for name in COLUMNS[path.name].split() if name not in (rows.fieldnames or ())]:
            raise bclone.InputError(f"it lacks the columns {', '.join(missing)}. Separate them by commas.", path)
        yield from (Row(cells, path, rows.line_num) for cells in rows)
