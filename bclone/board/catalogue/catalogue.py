"""A grid of levels for an audience, from easy to hard and along a second trait."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.catalogue.archive import RUNS, Archive, Axes
from bclone.board.catalogue.entries import Entry, publish
from bclone.board.catalogue.layouts import OWN
from bclone.board.catalogue.traits import TRAITS
from bclone.board.crowd import Crowd
from bclone.board.design.evolution import LARGEST_VARIED, threads_for
from bclone.board.design.kinds import KINDS
from bclone.board.players import find_board_clones, in_their_game, rules_of
from bclone.core.clones.resolving import AgentLike, warn_of
from bclone.core.threads import OnProgress
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import level_files_in, load_level
from bclone.traces.errors import InputError, InputWarning, look_up

PLAYS = 160_000

_PLAYS_IN_PYTHON, _MOST_A_SIDE = 4000, 12
#: Chance then moves a win rate by 0.9 points at most, as a standard deviation.
_CHECK_RUNS, _CHECK_RUNS_IN_PYTHON = 3200, 100
_SHARE_SEARCHING = 0.55


@dataclass(frozen=True)
class Catalogue:
    """Levels in a grid of difficulty against a trait, with at most one in each cell.

    Attributes:
        win_rate_edges: Of the columns, from 1 down to 0.
        trait_edges: Of the rows. The first and the last row also take what lies beyond them.
        runs: Behind each win rate, which the players share.
    """

    trait: str
    entries: list[Entry] = field(repr=False)
    win_rate_edges: list[float]
    trait_edges: list[float]
    row_labels: list[str]
    players: int
    simulated: bool
    runs: int
    warnings: list[str]

    @property
    def shape(self) -> tuple[int, int]:
        """Columns and rows."""
        return len(self.win_rate_edges) - 1, len(self.row_labels)

    @property
    def column_labels(self) -> list[str]:
        return [f"{100 * low:.0f} to {high:.0%}" for high, low in pairwise(self.win_rate_edges)]

    def rows(self) -> list[dict[str, Any]]:
        """For a table: one for each level."""
        return [
            {key: value for key, value in each.summary().items() if key != "win_interval"}
            | {"win_low": each.win_interval[0], "win_high": each.win_interval[1]}
            | {"trait": self.trait, "simulated": self.simulated}
            for each in self.entries
        ]

    @property
    def coverage(self) -> float:
        """The share of the cells that hold a level."""
        return len(self.entries) / math.prod(self.shape)


def catalogue(
    agents: AgentLike | Sequence[AgentLike],
    params: Mapping[str, object] | None = None,
    *,
    trait: str = "length",
    shape: tuple[int, int] = (8, 6),
    grow_from: Level | str | Path | Sequence[Level | str | Path] = (),
    plays: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Catalogue:
    """Fill a grid of difficulty against a trait with levels of several kinds, by MAP-Elites.

    Args:
        agents: Profiles, their files or folders of them, or the names of agents or presets.
        trait: `length`, `turns`, `openness`, or `hazard`, which has one row for each kind of level.
        shape: The number of difficulties, and of the trait's values.
        grow_from: Levels, or folders of them, to vary beside the new layouts. Their locked cells stay as they are.
        plays: The runs that the search may take, however many players share them; by default 160,000.
    """
    chosen, report = look_up("trait", trait, TRAITS), on_progress or (lambda doing, done: None)
    if len(shape) != 2 or not all(2 <= side <= _MOST_A_SIDE for side in shape):
        raise InputError(f"a catalogue has from 2 to {_MOST_A_SIDE} columns, and as many rows.")
    if plays is not None and plays < RUNS:
        raise InputError(f"trying one level takes {RUNS} plays, so {plays} are too few.")
    clones = find_board_clones(agents, params)
    game, crowd, runs = rules_of(clones), Crowd(clones), _CHECK_RUNS
    originals = [in_their_game(clones, each).settled() for each in _own_levels(grow_from)]
    if any(clone.in_python for clone in clones):
        problem = "This model is plain Python, so the search is short and its win rates are rough."
        warnings.warn(problem, InputWarning, stacklevel=2)
        plays, runs = plays or _PLAYS_IN_PYTHON, _CHECK_RUNS_IN_PYTHON
    kinds = [*KINDS, *[OWN] * bool(originals)]
    axes = Axes(chosen, shape[0], shape[1] if chosen.measure else len(kinds), kinds)
    with threads_for(clones, workers) as threads:
        archive = Archive(axes, crowd, game, threads, seed)
        archive.search(originals, (plays or PLAYS) // RUNS, lambda done: report("Searching", _SHARE_SEARCHING * done))
        entries = publish(archive, runs, lambda done: report("Checking", 1 - (1 - _SHARE_SEARCHING) * (1 - done)))
    edges, simulated = np.linspace(1, 0, axes.columns + 1).tolist(), all(clone.simulated for clone in clones)
    doubts = [*crowd.doubts, *_guesses(crowd, entries, seed)]
    return Catalogue(trait, entries, edges, axes.trait_edges, axes.row_labels, len(clones), simulated, runs, doubts)


def _guesses(crowd: Crowd, entries: Sequence[Entry], seed: int) -> Iterator[str]:
    cells = defaultdict(list)
    for each in entries:
        for what in crowd.unseen(each.level, seed):
            cells[what].append(each.level.name.split("-")[0])
    for what, own in cells.items():
        yield f"The recordings never showed {what}, so the prediction is a guess for {', '.join(own)}."


def _own_levels(given: Level | str | Path | Sequence[Level | str | Path]) -> Iterator[Level]:
    """A folder's unusable maps are left out with a warning, as long as it has others."""
    for each in [given] if isinstance(given, Level | str | Path) else given:
        if isinstance(each, Level) or not Path(each).is_dir():
            yield _growable(each)
            continue
        levels, errors = [], []
        for file in level_files_in(Path(each)):
            try:
                levels.append(_growable(file))
            except InputError as error:
                errors.append(InputError(error.problem, file, error.line))
        if not levels:
            raise errors[0] if errors else InputError("this folder holds no level to grow from.", Path(each))
        warn_of(f"Left out {error}" for error in errors)
        yield from levels


def _growable(given: Level | str | Path) -> Level:
    if max((level := load_level(given)).grid.shape) > LARGEST_VARIED:
        raise InputError(f"{level.name} is too large to grow from. The limit is {LARGEST_VARIED} cells a side.")
    return level
