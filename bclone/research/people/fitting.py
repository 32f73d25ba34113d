"""One call from a table of several people to their clones and their success under each condition."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import AgentLike
from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import get_domain, shippable
from bclone.core.display.figures import save_figure
from bclone.core.play.preview import RUNS
from bclone.core.play.simulation import check_runs
from bclone.core.recordings.door import open_recordings
from bclone.core.recordings.labels import Names, names_in, sorted_by
from bclone.inference.planning.settings import Settings
from bclone.research.batches import fits_on
from bclone.research.people.figure import success_figure
from bclone.research.people.success import Conditions, Question, Success, answer
from bclone.research.processes.pools import Crash, in_order, open_pool
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.trace import Trace

_MOST_PLAYED = 40


@dataclass(frozen=True)
class People:
    """Everyone's clone, and their success under each condition. `to_pandas` gives the tables.

    Attributes:
        profiles: Each person's clone, in the table's order.
        success: For each person and set of conditions: the `runs` played and the share `observed` to be won, beside
            the `predicted` rate with its 90% interval from `low` to `high`. `fitted` says whether the fit saw them.
        failed: Why a person has no clone, or no prediction.
    """

    profiles: dict[str, Profile] = field(repr=False)
    success: list[Success] = field(repr=False)
    failed: dict[str, str]

    def plot(self, file: str | Path | None = None, condition: str | None = None) -> Figure:
        """Success against a condition, observed beside predicted, for everyone together and for each person.

        Args:
            file: Where to save it, as .png, .pdf or .svg.
            condition: By default the one with the most values. The others get a colour for each combination.
        """
        figure = success_figure(self.success, condition)
        if file is not None:
            save_figure(figure, Path(file))
        return figure


def fit_people(
    table: Any,
    domain: str | Domain,
    *,
    unseen: Mapping[str, Any] | None = None,
    observations: Names = None,
    conditions: Names = None,
    by: Names = None,
    agent: AgentLike | None = None,
    free: str | None = None,
    params: Mapping[str, object] | None = None,
    settings: Settings | None = None,
    runs: int = RUNS,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> People:
    """Fit everyone in a table of Gymnasium episodes, and predict each one's success under every condition in it.

    Args:
        table: A file or a DataFrame, a folder of tables, or episodes that are loaded already.
        domain: A Gymnasium id or a `GymDomain`.
        unseen: Further values of conditions to predict, such as `{"instability": [5, 6]}`. Any episodes with those
            values are left out of the fit, so that they test the prediction.
        observations, conditions: As in `load_episodes`.
        by: The columns that tell people apart, if their names are unusual. `person,day` gives a clone for each day.
        agent, free, params, settings: As in `fit`.
        runs: How often each clone plays under each set of conditions.
        workers, scheduler: As in `fit_many`. The game travels to the workers, so a script needs no `__main__` guard.
    """
    check_runs(runs)
    game: Any = get_domain(domain)
    if not isinstance(game.load_level(None), Mapping):
        raise InputError(f"'{game.name}' is no Gymnasium game. Use fit_many for its players.")
    loaded = isinstance(table, list | tuple) and all(isinstance(each, Trace) for each in table)
    episodes = _by_person(table if loaded else game.load_recordings(table, observations, conditions, by), by)
    design = _Design(game, [run for own in episodes.values() for run in own], unseen or {})
    seen = {name: [run for run in own if not design.is_unseen(run)] for name, own in episodes.items()}
    failed = {name: "all of their episodes are unseen." for name, own in seen.items() if not own}
    with open_pool(workers, scheduler, import_script=False) as pool:
        fittable = {name: own for name, own in seen.items() if own}
        fits = dict(fits_on(pool, fittable, agent, free, params, game, settings, seed))
        profiles = {name: fit for name in episodes if isinstance(fit := fits.get(name), Profile)}
        failed |= {name: str(fit) for name, fit in fits.items() if name not in profiles}
        if not profiles:
            raise InputError("nobody could be fitted. {}: {}".format(*next(iter(failed.items()))))
        questions = [
            Question(name, profile, shippable(game), design.cells(episodes[name]), runs, seed)
            for name, profile in profiles.items()
        ]
        answers = dict(zip(profiles, in_order(pool, answer, questions), strict=True))
    for name, rows in answers.items():
        if not isinstance(rows, list):
            failed[name] = rows.why if isinstance(rows, Crash) else str(rows)
    _warn_of(failed, profiles)
    return People(profiles, [row for rows in answers.values() if isinstance(rows, list) for row in rows], failed)


def _by_person(runs: Sequence[Trace], by: Names) -> dict[str, list[Trace]]:
    if not runs:
        raise InputError("no recordings were given.")
    found = sorted_by(runs, names_in(by) or ())
    if not any("player" in run.meta for run in runs):
        text = "No column names the people, so all episodes count as one person's. Name that column with by=."
        warnings.warn(text, InputWarning, stacklevel=3)
    return {
        ", ".join(value for _, value in labels) or own[0].meta.get("player", "player"): own
        for labels, own in found.items()
    }


class _Design:
    """The sets of conditions to predict: those that anyone played, and each with the unseen values put in."""

    def __init__(self, game: Any, runs: Sequence[Trace], unseen: Mapping[str, Any]) -> None:
        if not isinstance(unseen, Mapping):
            raise InputError("unseen names a condition and its values, as in {'instability': [5, 6]}.")
        self._game = game
        choices = [
            [pair for value in _values(values) for pair in game.load_level({name: value}).items()]
            for name, values in unseen.items()
        ]
        self._unseen = {pair for pairs in choices for pair in pairs}
        played = list(dict.fromkeys(map(game.task, runs)))
        names = sorted({name for each in (*played, dict(self._unseen)) for name in each})
        self._defaults = {
            name: value for name, value in game.default_conditions.items() if name in names and value is not None
        }
        played = list(dict.fromkeys(map(self._complete, played)))
        further = [self._complete({**each, **dict(pairs)}) for each in played for pairs in product(*choices) if pairs]
        if len(played) > _MOST_PLAYED:
            text = f"The table has {len(played)} sets of conditions, so success is predicted only for unseen ones."
            warnings.warn(text, InputWarning, stacklevel=3)
            played = []
        self._all = sorted({*played, *further}, key=lambda each: [(isinstance(v, str), v) for v in each.values()])

    def is_unseen(self, run: Trace) -> bool:
        return not self._unseen.isdisjoint(self._of(run).items())

    def cells(self, runs: Sequence[Trace]) -> list[tuple[Conditions, bool, list[bool]]]:
        """For one person's `Question`."""
        game, fitted = self._game, {self._of(run) for run in runs if not self.is_unseen(run)}
        wins: dict[Conditions, list[bool]] = {}
        for run in open_recordings(runs, game, warn=False).prepared:
            if game.has_outcome(run) and game.finished(run):
                wins.setdefault(self._of(run), []).append(game.won(run))
        return [(dict(each), each in fitted, wins.get(each, [])) for each in self._all]

    def _of(self, run: Trace) -> Conditions:
        return self._complete(self._game.task(run))

    def _complete(self, conditions: Conditions) -> Conditions:
        return self._game.load_level({**self._defaults, **conditions})


def _values(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _warn_of(failed: Mapping[str, str], profiles: Mapping[str, Profile]) -> None:
    for problem in dict.fromkeys(failed.values()):
        names = ", ".join(name for name, own in failed.items() if own == problem)
        warnings.warn(f"No success is predicted for {names}: {problem}", InputWarning, stacklevel=3)
    if poor := [name for name, each in profiles.items() if each.verdict and each.verdict.grade == "poor"]:
        text = f"These clones are poor, so doubt their parameters and predictions: {', '.join(poor)}."
        warnings.warn(text, InputWarning, stacklevel=3)
