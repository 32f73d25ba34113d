"""A grid of levels for an audience, from easy to hard and along a second trait."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.catalogue.archive import RUNS, Archive, Axes, Elite, Place
from bclone.board.catalogue.kinds import KINDS
from bclone.board.catalogue.layouts import OWN, Grown
from bclone.board.catalogue.traits import TRAITS
from bclone.board.crowd import Crowd
from bclone.board.design.evolution import LARGEST_VARIED, threads_for
from bclone.board.players import find_board_clones, game_of
from bclone.core.clones.resolving import AgentLike
from bclone.core.play.previewer import median_length
from bclone.core.seeds import derive
from bclone.core.threads import OnProgress
from bclone.physics.balance.board import TIMED_OUT
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import level_files_in, load_level
from bclone.traces.errors import InputError, InputWarning, look_up

PLAYS = 160_000

_PLAYS_IN_PYTHON, _MOST_A_SIDE = 4000, 12
#: Chance then moves a win rate by 1.3 points at most, as a standard deviation.
_CHECK_RUNS, _CHECK_RUNS_IN_PYTHON = 1600, 100
_ROUNDS, _SHARE_SEARCHING = 4, 0.7


@dataclass(frozen=True)
class Entry:
    """One level of a catalogue. Its figures are from seeds that the search never used.

    Attributes:
        column, row: From 0. The first column is the easiest.
        win_interval: 90%, from chance in the runs and doubt about how like the players their clones are.
        kind: `holes`, `gates`, `ledges`, `islands`, `rings`, `maze`, or `own` if it grew from the map `grown_from`.
    """

    level: Level = field(repr=False)
    column: int
    row: int
    win_rate: float
    win_interval: tuple[float, float]
    median_seconds: float
    timeout_rate: float
    trait_value: float
    kind: str
    grown_from: str | None

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON."""
        return vars(self) | {"level": self.level.name}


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
        raise InputError(f"a catalogue has from 2 to {_MOST_A_SIDE} columns and rows, such as (8, 6), not {shape}.")
    if plays is not None and plays < RUNS:
        raise InputError(f"trying one level takes {RUNS} plays, so {plays} are too few.")
    clones = find_board_clones(agents, params)
    game, crowd, runs = game_of(clones), Crowd(clones), _CHECK_RUNS
    originals = [each.in_game(game).settled() for each in _own_levels(grow_from)]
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
    doubts = crowd.doubts([each.level for each in entries], seed)
    return Catalogue(trait, entries, edges, axes.trait_edges, axes.row_labels, len(clones), simulated, runs, doubts)


def publish(archive: Archive, runs: int, on_progress: Callable[[float], None]) -> list[Entry]:
    """Play an elite of each cell with new seeds. It goes where it then belongs, and cells left empty try another."""
    waiting, entries = list(archive.elites.values()), dict[Place, Entry]()
    for _ in range(_ROUNDS):
        chosen = _varied(waiting, {place: each.kind for place, each in entries.items()}, archive.axes)
        waiting = [each for each in waiting if each not in chosen]
        checked = []
        for elite, entry in zip(
            chosen, archive.threads.map(lambda each: _entry(archive, each, runs), chosen), strict=True
        ):
            checked += [(elite.place != (entry.column, entry.row), entry)] if entry else []
            on_progress(min((len(entries) + len(checked)) / (archive.axes.columns * archive.axes.rows), 1))
        for _, entry in sorted(checked, key=lambda each: each[0]):
            entries.setdefault((entry.column, entry.row), entry)
    return [entries[place] for place in sorted(entries)]


def _varied(elites: Sequence[Elite], taken: Mapping[Place, str], axes: Axes) -> list[Elite]:
    """One for each empty cell, of a kind that is rare around it. Cells with little choice choose first."""
    kinds, chosen, left = dict(taken), [], list(elites)
    choices = Counter(each.place for each in elites)
    for place in sorted(set(np.ndindex(axes.columns, axes.rows)) - set(taken), key=lambda at: (choices[at], at)):
        crowding = Counter({OWN: -1.0})
        for other, kind in kinds.items():
            crowding[kind] += 0.03 + 0.5 / math.dist(place, other) ** 2
        # With none of its own, a cell tries those of the next difficulties, whose rates the search knew only roughly.
        near = [each for each in left if each.place == place] or [
            each for each in left if taken and each.place in ((place[0] - 1, place[1]), (place[0] + 1, place[1]))
        ]
        if near:
            chosen.append(best := min(near, key=lambda each: each.flaws + crowding[each.layout.kind]))
            kinds[place] = best.layout.kind
            left.remove(best)
    return chosen


def _entry(archive: Archive, elite: Elite, runs: int) -> Entry | None:
    trials = archive.crowd.play(elite.level, runs, derive(archive.seed, f"check {elite.level.rows}"))
    rate, timeouts = float(trials.wins.mean()), float(np.mean(trials.outcomes == TIMED_OUT))
    if not (place := archive.axes.place(rate, timeouts, elite.value)):
        return None
    origin = elite.level.name if isinstance(elite.layout, Grown) else None
    level = replace(elite.level, name=f"{chr(ord('a') + place[0])}{place[1] + 1}-{elite.layout.kind}")
    interval, seconds = archive.crowd.interval(level, trials.wins), median_length([trials])
    return Entry(level, *place, rate, interval, seconds, timeouts, elite.value, elite.layout.kind, origin)


def _own_levels(given: Level | str | Path | Sequence[Level | str | Path]) -> Iterator[Level]:
    for each in [given] if isinstance(given, Level | str | Path) else given:
        files = level_files_in(Path(each)) if not isinstance(each, Level) and Path(each).is_dir() else [each]
        if not files:
            raise InputError("this folder holds no level to grow from.", Path(str(each)))
        for level in map(load_level, files):
            if max(level.grid.shape) > LARGEST_VARIED:
                raise InputError(f"{level.name} is too large to grow from. The limit is {LARGEST_VARIED} cells a side.")
            yield level
