"""A population's mean and spread from its players' profiles, and the difference between two."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import scipy

from bclone.controllers.parameters import Parameter, Value
from bclone.core.clones.opening import Clone
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone, warned
from bclone.inference.group_file import Group, GroupDifference, load_group
from bclone.research.analysis.pooling import ERRORS_AN_INTERVAL, SIGNIFICANCE, Pooled, gap_between, holm, pool
from bclone.traces.errors import InputError, InputWarning

Profiles = str | Path | Iterable[str | Path | Profile]

_LEAST_PLAYERS = 3
# In shares of a parameter's range: an interval that says nearly nothing, and the spread of an even draw.
_OPEN, _WIDEST_SPREAD = 0.7, 0.3


def group(profiles: Profiles, against: Profiles | None = None) -> Group:
    """Pool the fits of three players or more. A fit counts the less, the wider its interval is.

    Args:
        profiles: Profiles, their files, or a folder of them. All must be of one model, and each of another player.
        against: A second group, which is compared with the first on every parameter.
    """
    own, others = _open(profiles), [] if against is None else _open(against)
    _check_alike([*own, *others])
    domain, agent, _ = own[0].posterior.best
    entries = [entry for name, entry in agent.space.items() if all(name in _fit(each).free for each in (*own, *others))]
    if not entries:
        raise InputError("no parameter was fitted for all of these players.")
    pooled = {entry.name: _pool(own, entry) for entry in entries if _is_number(entry)}
    undetermined = [entry.name for entry in entries if _is_open(own, entry)]
    known = {name: each for name, each in pooled.items() if name not in undetermined}
    notes = list(_concerns([*own, *others]))
    for note in notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return Group(
        domain=domain.name,
        agent=agent.name,
        players=len(own),
        simulated=any(each.simulated for each in own),
        mean={
            entry.name: entry.value(np.clip(pooled[entry.name].mean, entry.low, entry.high).item())
            if entry.name in pooled
            else _commonest(own, entry)
            for entry in entries
        },
        spread={name: each.spread for name, each in known.items()},
        mean_intervals={name: each.interval for name, each in known.items()},
        predictive_spread={name: each.predictive_spread for name, each in known.items()},
        undetermined=undetermined,
        differences=_differences(own, others, entries) if others else {},
        warnings=notes,
    )


def _open(profiles: Profiles) -> list[Clone]:
    given = [profiles] if isinstance(profiles, str | Path | Profile) else list(profiles)
    clones = [warned(find_clone(each)) for item in given for each in _members(item)]
    for clone in clones:
        if not (clone.profile and clone.profile.intervals):
            raise InputError(f"'{clone.name}' has no intervals, which a group needs. Fit it with certainty.")
    if len(clones) < _LEAST_PLAYERS:
        raise InputError(f"a group needs {_LEAST_PLAYERS} players or more, and this has {len(clones)}.")
    return clones


def _members(item: str | Path | Profile) -> list[Path | Profile]:
    """A group that was saved among its profiles is none of them."""
    if isinstance(item, Profile):
        return [item]
    files = sorted(Path(item).glob("*.json")) if Path(item).is_dir() else [Path(item)]
    return [file for file in files if not _is_group(file)]


def _is_group(file: Path) -> bool:
    try:
        return bool(load_group(file))
    except InputError:
        return False


def _fit(clone: Clone) -> Profile:
    assert clone.profile
    return clone.profile


def _check_alike(clones: Sequence[Clone]) -> None:
    models = sorted({f"'{_fit(each).agent}' at {_fit(each).domain}" for each in clones})
    if len(models) > 1:
        raise InputError(f"a group holds fits of one model, and these are of {' and '.join(models)}.")
    seen: dict[frozenset[str], str] = {}
    for clone in clones:
        if fit := _fit(clone).fit:
            if (runs := frozenset(note.sha256 for note in fit.traces)) in seen:
                raise InputError(
                    f"'{seen[runs]}' and '{clone.name}' were fitted to the same runs. Give each player once."
                )
            seen[runs] = clone.name


def _concerns(clones: Sequence[Clone]) -> Iterator[str]:
    codes = Counter(_fit(each).player for each in clones if _fit(each).player and not each.simulated)
    if repeated := sum(count > 1 for count in codes.values()):
        yield f"{repeated} of the players have several profiles, which count as several people. The result is too sure."
    if unread := sum(not each.readable for each in clones):
        yield (
            f"For {unread} of {len(clones)} players the parameters cannot be read as the person's. The group then "
            "describes the fits, and may still serve as a prior."
        )
    if len({each.simulated for each in clones}) > 1:
        yield "Some of the players here are simulated, and some are not."
    if any(_fit(each).fit.settings.get("prior", {}).get("spread") for each in clones if _fit(each).fit):  # type: ignore[union-attr]
        yield "Some of the fits had a prior of their own, which draws them together. The spread is too small."


def _is_number(entry: Parameter) -> bool:
    return entry.kind in ("real", "integer")


def _widths(clones: Sequence[Clone], entry: Parameter) -> list[float]:
    """Of the intervals, in shares of the range."""
    whole = entry.low, entry.high
    return [np.ptp(each.posterior.intervals.get(entry.name, whole)) / np.ptp(whole) for each in clones]


def _is_open(clones: Sequence[Clone], entry: Parameter) -> bool:
    return sum(width < _OPEN for width in _widths(clones, entry)) < max(len(clones) / 3, 2)


def _values(clones: Sequence[Clone], entry: Parameter) -> list[Value]:
    return [each.posterior.best.params[entry.name] for each in clones]


def _commonest(clones: Sequence[Clone], entry: Parameter) -> Value:
    return Counter(_values(clones, entry)).most_common(1)[0][0]


def _pool(clones: Sequence[Clone], entry: Parameter) -> Pooled:
    span, widths = entry.high - entry.low, np.array(_widths(clones, entry))
    # A fit that learnt nothing only repeats its own prior, and the agreement of many such is no evidence.
    errors = span * np.where(widths < _OPEN, widths / ERRORS_AN_INTERVAL, 1)
    return pool(np.array(_values(clones, entry), float), errors, _WIDEST_SPREAD * span)


def _differences(own: list[Clone], others: list[Clone], entries: list[Parameter]) -> dict[str, GroupDifference]:
    found = {}
    for entry in (each for each in entries if not (_is_open(own, each) or _is_open(others, each))):
        if _is_number(entry):
            gap = gap_between(_pool(own, entry), _pool(others, entry))
            found[entry.name] = GroupDifference(
                difference=gap.value, interval=(gap.low, gap.high), p_value=gap.p_value, clear=False
            )
        else:
            value = _commonest([*own, *others], entry)
            table = [[(count := _values(side, entry).count(value)), len(side) - count] for side in (own, others)]
            shares = table[0][0] / len(own) - table[1][0] / len(others)
            chance = float(scipy.stats.fisher_exact(np.array(table)).pvalue)
            found[entry.name] = GroupDifference(
                value=value, difference=shares, interval=None, p_value=chance, clear=False
            )
    adjusted = holm([each.p_value for each in found.values()])
    return {
        name: each.model_copy(update={"p_value": chance, "clear": chance < SIGNIFICANCE})
        for (name, each), chance in zip(found.items(), adjusted, strict=True)
    }
