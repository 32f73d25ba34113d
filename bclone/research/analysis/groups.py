"""A population's mean and spread from its players' profiles, and the difference between two."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy

from bclone.controllers.parameters import Parameter, Params, Value
from bclone.core.clones.clone import Clone, is_on_a_bound
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone, warn_of
from bclone.inference.group_file import Group, GroupDifference, load_group
from bclone.research.analysis.group_traits import pooled_traits, trait_differences
from bclone.research.analysis.pooling import ERRORS_AN_INTERVAL, SIGNIFICANCE, Pooled, gap_between, pool
from bclone.research.multiple_testing import holm
from bclone.traces.errors import InputError

Profiles = str | Path | Iterable[str | Path | Profile]

_LEAST_PLAYERS = 3
# In shares of a parameter's range: an interval that says nearly nothing, and the spread of an even draw.
_OPEN, _WIDEST_SPREAD = 0.7, 0.3
# The standard error of a value on a bound, likewise.
_ERROR_ON_A_BOUND = 0.05


class _Member(NamedTuple):
    """One player's part in a group of one model."""

    best: Params
    #: 90%, of each free parameter that the fit determined.
    intervals: Mapping[str, tuple[float, float]]
    #: Parameters that the fit pressed against a bound. They lie near it, but their intervals are falsely tight.
    on_a_bound: Collection[str] = ()


def group(profiles: Profiles, against: Profiles | None = None, *, agent: str | None = None) -> Group:
    """Pool the fits of three players or more. A fit counts the less, the wider its interval is.

    Args:
        profiles: Profiles, their files, or a folder of them. All must be of one model, and each of another player.
        against: A second group, which is compared with the first on every parameter.
        agent: Of clones that mix models, the model to pool. By default it is the one with the most weight in all, and
            a player who is mostly another model then says nothing about it.
    """
    own = _open(profiles)
    others = [] if against is None else _open(against)
    everyone = [*own, *others]
    _check_alike(everyone)
    weights = Counter[str]()
    for clone in everyone:
        weights.update({part.agent.name: round(1000 * part.weight) for part in clone.components})
    searched, pooled = _fit(own[0]).agent, agent or weights.most_common(1)[0][0]
    notes = list(_concerns(everyone))
    warn_of(notes)
    found = _group_of(pooled, own, others, only_leading=agent is None)
    for_prior = None if agent or pooled == searched else _group_of(searched, own, [], only_leading=False)
    first, second = ([_fit(each).traits for each in side] for side in (own, others))
    traits = {"traits": pooled_traits(first), "trait_differences": trait_differences(first, second)}
    return found.model_copy(update={"warnings": notes, "for_prior": for_prior, **traits})


def _group_of(model: str, own: Sequence[Clone], others: Sequence[Clone], only_leading: bool) -> Group:
    having = [each for each in (*own, *others) if model in (part.agent.name for part in each.components)]
    agent = (having or own)[0].model(model).agent
    entries = [entry for name, entry in agent.space.items() if all(name in _free(each, model) for each in having)]
    if not entries:
        raise InputError("no parameter was fitted for all of these players.")
    first, second = (
        [_member(each, model, only_leading) if each in having else _Member(agent.space.defaults, {}) for each in side]
        for side in (own, others)
    )
    pooled = {entry.name: _pool(first, entry) for entry in entries if _is_number(entry)}
    undetermined = [entry.name for entry in entries if _is_open(first, entry)]
    known = {name: each for name, each in pooled.items() if name not in undetermined}
    return Group(
        domain=own[0].domain.name,
        agent=model,
        players=len(own),
        simulated=any(each.simulated for each in own),
        mean={
            entry.name: entry.value(_within(entry, pooled[entry.name].mean))
            if entry.name in pooled
            else _commonest(first, entry)
            for entry in entries
        },
        spread={name: each.spread for name, each in known.items()},
        mean_intervals={
            name: (_within(agent.space[name], each.interval[0]), _within(agent.space[name], each.interval[1]))
            for name, each in known.items()
        },
        predictive_spread={name: each.predictive_spread for name, each in known.items()},
        undetermined=undetermined,
        differences=_differences(first, second, entries) if second else {},
    )


def _free(clone: Clone, model: str) -> Collection[str]:
    profile = _fit(clone)
    return next((each.draws for each in profile.other_models if each.agent == model), profile.free)


def _member(clone: Clone, model: str, only_leading: bool) -> _Member:
    """A profile keeps the intervals of its first model. Those of another are read off its draws."""
    part, profile = clone.model(model), _fit(clone)
    if only_leading and part is not clone.leading:
        return _Member(part.best, {})
    space = part.agent.space
    if model == profile.agent:
        intervals = dict(part.intervals)
    else:
        intervals = dict(zip(space, map(tuple, np.percentile(part.draws, (5, 95), axis=0).T.tolist()), strict=True))
    # A bound cuts an interval short, however little the runs said.
    bound = {name for name in intervals if space[name].kind == "real" and is_on_a_bound(space[name], part.best[name])}
    wide = {name for name, each in intervals.items() if np.ptp(each) >= _OPEN * (space[name].high - space[name].low)}
    left_open = bound | wide | set(profile.undetermined if model == profile.agent else ())
    return _Member(part.best, {name: each for name, each in intervals.items() if name not in left_open}, bound - wide)


def _within(entry: Parameter, number: float) -> float:
    return min(max(number, entry.low), entry.high)


def _open(profiles: Profiles) -> list[Clone]:
    clones = [find_clone(each) for each in profiles_in(profiles)]
    for clone in clones:
        warn_of(clone.notes)
        if not (clone.profile and clone.profile.intervals):
            raise InputError(f"'{clone.name}' has no intervals, which a group needs. Fit it with certainty.")
    if len(clones) < _LEAST_PLAYERS:
        raise InputError(f"a group needs {_LEAST_PLAYERS} players or more, and this has {len(clones)}.")
    return clones


def profiles_in(profiles: Profiles) -> list[Path | Profile]:
    """Each profile that is given, or that lies in a folder that is given."""
    given = [profiles] if isinstance(profiles, str | Path | Profile) else list(profiles)
    return [each for item in given for each in _members(item)]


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


def _is_open(members: Sequence[_Member], entry: Parameter) -> bool:
    return sum(entry.name in each.intervals for each in members) < max(len(members) / 2, 2)


def _is_comparable(members: Sequence[_Member], entry: Parameter) -> bool:
    """A group that lies on a bound has no spread to speak of, but it can differ from another."""
    placed = sum(entry.name in each.intervals or entry.name in each.on_a_bound for each in members)
    return placed >= max(len(members) / 2, 2)


def _values(members: Sequence[_Member], entry: Parameter) -> list[Value]:
    """Of those who determined it, if any did."""
    return [each.best[entry.name] for each in [each for each in members if entry.name in each.intervals] or members]


def _commonest(members: Sequence[_Member], entry: Parameter) -> Value:
    return Counter(_values(members, entry)).most_common(1)[0][0]


def _pool(members: Sequence[_Member], entry: Parameter) -> Pooled:
    widest = _WIDEST_SPREAD * (entry.high - entry.low)
    # A fit that left a value open only says roughly where it lies. Many such may agree to the digit.
    rough = [
        _ERROR_ON_A_BOUND * (entry.high - entry.low) if entry.name in each.on_a_bound else widest for each in members
    ]
    errors = [
        np.ptp(each.intervals[entry.name]) / ERRORS_AN_INTERVAL if entry.name in each.intervals else error
        for each, error in zip(members, rough, strict=True)
    ]
    return pool(np.array([each.best[entry.name] for each in members], float), np.array(errors), widest)


def _differences(own: list[_Member], others: list[_Member], entries: list[Parameter]) -> dict[str, GroupDifference]:
    found = {}
    for entry in (each for each in entries if _is_comparable(own, each) and _is_comparable(others, each)):
        if _is_number(entry):
            gap = gap_between(_pool(own, entry), _pool(others, entry))
            found[entry.name] = GroupDifference(
                difference=gap.value, interval=(gap.low, gap.high), p_value=gap.p_value, clear=False
            )
        else:
            value = _commonest([*own, *others], entry)
            sides = [_values(side, entry) for side in (own, others)]
            table = [[side.count(value), len(side) - side.count(value)] for side in sides]
            shares = table[0][0] / len(sides[0]) - table[1][0] / len(sides[1])
            p_value = float(scipy.stats.fisher_exact(np.array(table)).pvalue)
            found[entry.name] = GroupDifference(
                value=value, difference=shares, interval=None, p_value=p_value, clear=False
            )
    adjusted = holm([each.p_value for each in found.values()])
    return {
        name: each.model_copy(update={"p_value": p_value, "clear": p_value < SIGNIFICANCE})
        for (name, each), p_value in zip(found.items(), adjusted, strict=True)
    }
