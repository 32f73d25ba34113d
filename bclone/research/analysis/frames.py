"""Results as pandas tables and as ArviZ data. Both libraries are extras, and are imported on use."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.catalogue.catalogue import Catalogue
from bclone.board.design.ranking import LevelRanking
from bclone.board.probe import Probe
from bclone.core.clones.profile import Profile, load_profile
from bclone.core.clones.resolving import find_clone
from bclone.core.play.checking import CheckResult
from bclone.core.recordings.door import open_recordings
from bclone.core.style.sorting import Types
from bclone.inference.group_file import Group
from bclone.research.analysis.learning import Learning
from bclone.research.analysis.ranking import Ranking
from bclone.research.analysis.recovery import Recovery
from bclone.research.analysis.styles import Style
from bclone.research.people.fitting import People
from bclone.research.studies.results import StudyResult
from bclone.traces.errors import InputError, look_up, optional_module
from bclone.traces.storage import Traces
from bclone.traces.trace import Floats, Trace, thaw

Rows = list[dict[str, Any]]

_CHAINS = 4
_POOLED = " Each chain holds thinned draws of about a quarter of an ensemble's walkers, one walker after another."
_SHUFFLED = " They come as one shuffled chain, so R-hat and the effective sample size say nothing about them."
_METHODS = {
    "posterior": "The Bayesian posterior, widened where runs differ by more than chance.",
    "bootstrap": "Refits of resampled recordings. They are no Bayesian posterior and no Markov chain.",
    "calibrated": "Refits of resampled recordings, moved until whole runs are like the player's. They predict play, "
    "and are no Bayesian posterior and no Markov chain. The profile's intervals are from before that move.",
}


def to_pandas(result: Any, table: str | None = None) -> Any:
    """A long `pandas.DataFrame`. A list or a dictionary of results gives one table, with a column for which.

    | Result | Its tables; the first is the default |
    |---|---|
    | `Trace` | `steps`, with the metadata as further columns |
    | `Profile` | `parameters` and `draws`, of the model with the most weight, `checks` and `traits` |
    | `People` | `success`, and `parameters`, `traits`, `checks` and `grades` for everyone |
    | `Style` | `traits` |
    | `Types` | `players` |
    | `LevelRanking` | `levels`, `players` on each level, and `played` |
    | `Catalogue` | `levels` |
    | `Probe` | `probe` |
    | `CheckResult` | `checks` |
    | `Group` | `parameters`, `differences`, `traits` |
    | `Learning` | `rows`, `trends`, `forecast` |
    | `Ranking` | `rows` |
    | `Recovery` | `summary`, `rows`, `confusion` |
    | `StudyResult` | `rows`, `summary`, `tests` |
    """
    pandas = optional_module("pandas", "pandas")
    if isinstance(result, dict | list | tuple):
        members = result if isinstance(result, dict) else dict(enumerate(result))
        if not members:
            raise InputError("there is nothing to make a table of.")
        frames = {key: to_pandas(member, table) for key, member in members.items()}
        label = "run" if isinstance(next(iter(members.values())), Trace) else "name"
        while any(label in frame for frame in frames.values()):
            label += "_"
        return pandas.concat(frames, names=[label]).reset_index(level=0).reset_index(drop=True)
    tables = _tables_of(result)
    return pandas.DataFrame(look_up("table", table or next(iter(tables)), tables))


def _tables_of(result: Any) -> dict[str, Any]:
    match result:
        case Trace():
            rows = [dict(event, t=t) for t, event in zip(result.t.tolist(), thaw(result.events), strict=False)]
            steps = [{**result.meta, **row} for row in rows] or {**result.meta, "t": result.t, **result.columns}
            return {"steps": steps}
        case Profile():
            checks = [check.model_dump() for check in result.model_checks]
            leading = opened(result)
            tables = {"parameters": list(_parameters(leading)), "draws": draws_of(leading)[1], "checks": checks}
            return tables | {"traits": _traits(result)}
        case People():
            each = {player: _tables_of(profile) for player, profile in result.profiles.items()}
            joined = {
                table: [{"player": name, **row} | {"player": name} for name in each for row in each[name][table]]
                for table in ("parameters", "traits", "checks")
            }
            grades = [
                {"player": name, "simulated": own.simulated, "grade": own.verdict and own.verdict.grade}
                for name, own in result.profiles.items()
            ]
            return {"success": [row.flat() for row in result.success], **joined, "grades": grades}
        case Style():
            return {"traits": _traits(result)}
        case Types():
            about = {"simulated": result.simulated}
            return {
                "players": [
                    {"player": k, "type": v, "sureness": result.sureness[k]} | about for k, v in result.types.items()
                ]
            }
        case LevelRanking():
            types = {player: label for label, each in result.types.items() for player in each.players}
            members = [
                {"level": each.level, "type": types.get(member.player), **member._asdict()}
                for each in result.levels
                for member in each.preview.members
            ]
            players = [row | _span(row.pop("win_interval")) for row in members]
            return {"levels": result.rows(), "players": players, "played": [each.summary() for each in result.played]}
        case Catalogue():
            return {"levels": result.rows()}
        case Probe():
            return {"probe": [vars(result) | {"level": result.level.name}]}
        case CheckResult():
            return {"checks": [check.model_dump() for check in result.model_checks]}
        case Group():
            traits = [
                {
                    "trait": name,
                    "mean": each.mean,
                    **_span(each.interval),
                    "unit": each.unit,
                    "simulated": result.simulated,
                }
                for name, each in result.traits.items()
            ]
            return {
                "parameters": list(_population(result)),
                "differences": list(_differences(result)),
                "traits": traits,
            }
        case Learning():
            trends, forecast = (
                [{"measure": k, **v} for k, v in each.items()] for each in (result.trends, result.forecast)
            )
            return {"rows": result.rows, "trends": trends, "forecast": forecast}
        case Ranking():
            return {"rows": [row | {"measure": result.measure} for row in result.rows]}
        case Recovery():
            confusion = [{"true": true, **picks} for true, picks in result.confusion.items()]
            return {"summary": result.summary, "rows": result.rows, "confusion": confusion}
        case StudyResult():
            return {"rows": result.rows, "summary": result.summary, "tests": result.tests}
    raise InputError(f"there is no table for a {type(result).__name__}. Open a file with bclone.load or load_profile.")


def _span(interval: Iterable[float] | None) -> dict[str, float]:
    return dict(zip(("low", "high"), interval or (np.nan, np.nan), strict=True))


def _traits(result: Profile | Style) -> Rows:
    shown = {"value", "low", "high", "unit", "meaning", "repeats"}
    return [
        {"trait": name, **trait.model_dump(include=shown), "simulated": result.simulated}
        for name, trait in result.traits.items()
    ]


def _parameters(profile: Profile) -> Iterable[dict[str, Any]]:
    for name, value in profile.params.items():
        known = {"free": name in profile.free, "undetermined": name in profile.undetermined}
        whose = {"player": profile.player, "simulated": profile.simulated, "model": profile.agent}
        yield {**whose, "parameter": name, "value": value, **_span(profile.intervals.get(name)), **known}


def _population(group: Group) -> Iterable[dict[str, Any]]:
    for name, mean in group.mean.items():
        rest = {"spread": group.spread.get(name, np.nan), "players": group.players, "simulated": group.simulated}
        yield {"parameter": name, "mean": mean, **_span(group.mean_intervals.get(name)), **rest}


def _differences(group: Group) -> Iterable[dict[str, Any]]:
    for name, each in group.differences.items():
        rest = {"p_value": each.p_value, "clear": each.clear, "simulated": group.simulated}
        yield {"parameter": name, "difference": each.difference, **_span(each.interval), **rest}


def opened(profile: Profile | str | Path) -> Profile:
    """The profile of the model that does most of the clone's playing."""
    if not isinstance(profile, Profile | str | Path):
        raise InputError(f"a profile or its file belongs here, and this is a {type(profile).__name__}.")
    return (profile if isinstance(profile, Profile) else load_profile(profile)).of_leading_model()


def draws_of(profile: Profile) -> tuple[str, dict[str, list[Any]]]:
    """What kind of draws a profile has, and those that say most about its parameters."""
    if profile.samples:
        return "posterior", profile.samples
    return "calibrated" if profile.calibrated else "bootstrap", profile.draws


def to_arviz(profile: Profile | str | Path, traces: Traces | None = None) -> Any:
    """The draws of a clone's leading model in the group `posterior` of ArviZ's data, in version 0 or 1.

    The attribute `draws_are` is `posterior`, `bootstrap` or `calibrated`, and `method` says what that means. Draws of
    Markov chains come as four chains, and any others as one. Flags are 0 or 1, and choices are left out.

    Args:
        traces: The runs that were fitted. They add the group `log_likelihood`, with one value for each run.
    """
    arviz = optional_module("arviz", "arviz")
    profile = opened(profile)
    kind, draws = draws_of(profile)
    numbers = {name: np.array(each, float) for name, each in draws.items() if each and not isinstance(each[0], str)}
    if not numbers:
        raise InputError("this profile has no draws. Fit it with certainty.")
    places = np.arange(len(next(iter(numbers.values()))))
    ordered = kind == "posterior" and sorted(profile.chain_order) == places.tolist() and not len(places) % _CHAINS
    chains = np.reshape(profile.chain_order, (_CHAINS, -1)) if ordered else places[None]
    groups = {"posterior": {name: each[chains] for name, each in numbers.items()}}
    if traces is not None:
        groups["log_likelihood"] = {"runs": _log_likelihoods(profile, traces)[chains]}
    data = arviz.from_dict(**groups) if arviz.__version__.startswith("0.") else arviz.from_dict(groups)
    method = _METHODS[kind] + (_POOLED if ordered else _SHUFFLED)
    labels = {"draws_are": kind, "method": method, "inference_library": "bclone"}
    data.posterior.attrs.update(labels, model=profile.agent, domain=profile.domain, simulated=int(profile.simulated))
    return data


def _log_likelihoods(profile: Profile, traces: Traces) -> Floats:
    """Shape (samples, runs)."""
    game, agent, best = find_clone(profile).best(profile.agent)
    runs = open_recordings(traces, game).ordinary
    if not profile.samples or (likelihood := game.likelihood(agent, runs)) is None:
        raise InputError(f"'{agent.name}' was not fitted by a likelihood, so leave the runs out.")
    rows = zip(*profile.samples.values(), strict=True)
    samples = (agent.space.numbers({**best, **dict(zip(profile.samples, row, strict=True))}) for row in rows)
    return -np.array([np.bincount(likelihood.runs, likelihood.log_losses(each), len(runs)) for each in samples], float)
