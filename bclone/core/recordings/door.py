"""Recordings are loaded, labelled and screened here, whichever command asks."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from bclone.core.contract.concerns import Concern
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.measuring import Measuring
from bclone.core.contract.registry import domain_of, get_domain
from bclone.core.recordings.screening import screen
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import Traces, load
from bclone.traces.trace import Trace, blind

T = TypeVar("T")
R = TypeVar("R")
_LEAST_ORDINARY = 2


@dataclass(frozen=True)
class Recordings:
    """Runs of one game that have been through the door."""

    domain: Domain
    #: The runs that count, as they were read.
    given: list[Trace]
    #: The same runs, checked by the game, mended, and without anything about a simulated teacher.
    prepared: list[Trace]
    concerns: list[Concern]

    @property
    def ordinary(self) -> list[Trace]:
        """The prepared runs that a model answers for: all but tests of the player, unless that leaves too few."""
        others = [run for run in self.prepared if not self.is_measuring(run)]
        return others if len(others) >= _LEAST_ORDINARY else self.prepared

    def is_measuring(self, run: Trace) -> bool:
        return isinstance(self.domain, Measuring) and self.domain.is_measuring(run)

    @property
    def doubtful(self) -> bool:
        """Whether no clone of them can be called good."""
        return any(concern.serious for concern in self.concerns)

    @property
    def warnings(self) -> list[str]:
        return [concern.text for concern in self.concerns]


def open_recordings(
    source: Traces | Recordings,
    domain: str | Domain | None = None,
    level: Any = None,
    *,
    skip_bad: bool = False,
    warn: bool = True,
) -> Recordings:
    """Load, label and screen recordings. Those that have been through already pass as they are.

    Args:
        domain: By default the game that the recordings name.
        level: Replaces the level that they name.
        skip_bad: Go on without files that cannot be read, or are no run of the game.
        warn: Whether each concern is raised as an `InputWarning` too.
    """
    if isinstance(source, Recordings):
        return source
    labelled = _each_usable(read_recordings(source, domain, skip_bad), lambda run: domain_of([run], domain), skip_bad)
    game = domain_of([run for run, _ in labelled], domain)
    loaded_level = None if level is None else game.load_level(level)
    pairs = _each_usable([run for run, _ in labelled], lambda run: game.prepare(blind(run), loaded_level), skip_bad)
    traces = [trace for trace, _ in pairs]
    counted, concerns, already_warned = screen(game, traces, [run for _, run in pairs])
    for concern in concerns:
        if warn and concern not in already_warned:
            warnings.warn(concern.text, InputWarning, stacklevel=3)
    return Recordings(game, [traces[place] for place in counted], list(counted.values()), concerns)


def read_recordings(source: Traces, domain: str | Domain | None = None, skip_bad: bool = False) -> list[Trace]:
    """The door's first step: read files and folders as their game does."""
    if hasattr(source, "to_csv"):
        if domain is None or type(get_domain(domain)).load_recordings is Domain.load_recordings:
            raise InputError("a DataFrame needs a Gymnasium game as its domain. Else read it with bclone.load.")
        return get_domain(domain).load_recordings(source)
    if not isinstance(source, Iterable | Trace | Path) or hasattr(source, "params"):
        raise InputError(f"recordings are traces, files or folders, and this is a {type(source).__name__}.")
    items = [source] if isinstance(source, Trace | str | Path) else list(source)
    if domain is None or type(game := get_domain(domain)).load_recordings is Domain.load_recordings:
        return load(items, skip_bad=skip_bad)
    read = _each_usable(items, lambda item: [item] if isinstance(item, Trace) else game.load_recordings(item), skip_bad)
    return load([run for _, runs in read for run in runs])


def _each_usable(items: Iterable[T], work: Callable[[T], R], skip_bad: bool) -> Sequence[tuple[T, R]]:
    usable, errors = [], []
    for item in items:
        try:
            usable.append((item, work(item)))
        except InputError as error:
            errors.append(error)
    if errors and not (skip_bad and usable):
        hint = " --skip-bad goes on with the rest." if usable else ""
        raise InputError(errors[0].problem + hint, errors[0].file, errors[0].line)
    for skipped in errors:
        warnings.warn(f"Skipped {skipped}", InputWarning, stacklevel=4)
    return usable
