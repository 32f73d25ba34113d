"""How would this player do on that level?"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike, find_clones
from bclone.core.contract.domain import Domain
from bclone.core.play.doubt import interval_around
from bclone.core.play.previewer import Outlook, median_length, previewer_of
from bclone.core.play.simulation import check_runs
from bclone.core.seeds import derive
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

RUNS = 400
_MOST_NAMED = 4


class Forecast(NamedTuple):
    """One clone's runs on one level, and how far they can be trusted."""

    clone: Clone
    results: Any
    examples: list[Trace]
    interval: tuple[float, float]
    doubts: list[str]


def preview(
    agent: AgentLike,
    level: Any = None,
    params: Mapping[str, object] | None = None,
    *,
    domain: str | Domain | None = None,
    runs: int = RUNS,
    reach: float | None = None,
    seed: int = 0,
) -> Any:
    """Predict play on a level of any game that can be won. The result is an `Outlook`, and on the board a `Preview`.

    Args:
        agent: A profile or its file, or the name of an agent or a preset. A folder of profiles gives their mean.
        level: By default the game's first. In a Gymnasium game, a mapping of conditions.
        params: Values that replace the agent's own.
        reach: On a level with ramps, the furthest tilt up them that the player was measured to hold.
    """
    clones = find_clones(agent, domain, params)
    return predict(clones, clones[0].domain.load_level(level), runs, seed, reach)


def outlook(
    agent: AgentLike,
    level: Any = None,
    params: Mapping[str, object] | None = None,
    *,
    domain: str | Domain | None = None,
    runs: int = RUNS,
    seed: int = 0,
) -> Outlook:
    """The part of `preview` that all games share, with the level's name as its `level`."""
    found = preview(agent, level, params, domain=domain, runs=runs, seed=seed)
    shared = {each.name: getattr(found, each.name) for each in fields(Outlook)}
    return Outlook(**shared | {"level": getattr(found.level, "name", found.level)})


def predict(clones: Sequence[Clone], level: Any, runs: int, seed: int, reach: float | None = None) -> Any:
    """The mean of one clone or several, each of which plays a loaded level `runs` times."""
    game = clones[0].domain
    if other := next((clone.domain.name for clone in clones if clone.domain.name != game.name), None):
        raise InputError(f"these players are of two games, '{game.name}' and '{other}'.")
    shown = clones[0].own_level(level)
    if reach is not None:
        clones = [previewer_of(game).with_reach(clone, level, reach) for clone in clones]
    forecasts = [forecast(clone, level, runs, seed) for clone in clones]
    results = [each.results for each in forecasts]
    common = Outlook(
        player=", ".join(clone.name for clone in clones) if len(clones) <= _MOST_NAMED else f"{len(clones)} players",
        simulated=any(clone.simulated for clone in clones),
        level=getattr(level, "name", str(level)),
        runs=runs,
        win_rate=float(np.mean([each.wins for each in results])),
        win_interval=mean_interval(forecasts),
        median_length=median_length(results),
        unit=game.unit,
        tallies={},
        examples=forecasts[0].examples,
        warnings=doubts_by_name(forecasts),
    )
    return previewer_of(game).detailed(common, shown, results)


def forecast(clone: Clone, level: Any, runs: int, seed: int) -> Forecast:
    """Let a clone play a loaded level, and find the interval of its win rate and the doubts that go with it."""
    check_runs(runs)
    previewer, level, seed = previewer_of(clone.domain), clone.own_level(level), derive(seed, "preview")
    results = previewer.play(clone, level, runs, seed)
    examples = previewer.examples(clone, level, results, seed)
    unseen = previewer.beyond_recordings(clone, examples)
    rate = float(results.wins.mean())
    certain = not clone.fitted and previewer.always_alike(clone, examples)
    interval = (rate, rate) if certain else win_interval(clone, level, results.wins)
    return Forecast(clone, results, examples, interval, list(doubts_about(clone, unseen)))


def win_interval(clone: Clone, level: Any, wins: NDArray[np.bool_]) -> tuple[float, float]:
    """90%, from the luck of these runs and the doubt about a fitted clone. It always holds the clone's own rate."""
    previewer, rate = previewer_of(clone.domain), float(wins.mean())
    centre = previewer.believed(clone, level, wins)
    doubt = previewer.doubt(clone, level, centre) if clone.fitted else 0.0
    doubt = math.hypot(doubt, previewer.disagreement(clone, wins))
    low, high = interval_around(centre, math.hypot(doubt, 0.5 / math.sqrt(len(wins))))
    return min(low, rate), max(high, rate)


def mean_interval(forecasts: Sequence[Forecast]) -> tuple[float, float]:
    """Of several clones' mean win rate. They share their models, and so their errors, which do not average out."""
    low, high = np.mean([each.interval for each in forecasts], axis=0).tolist()
    return low, high


def doubts_by_name(forecasts: Sequence[Forecast]) -> list[str]:
    """Each doubt once. Among several clones, it begins with the names of those that it is about."""
    names = defaultdict(list)
    for each in forecasts:
        for doubt in each.doubts:
            names[doubt].append(each.clone.name)
    return [doubt if len(forecasts) == 1 else f"{', '.join(own)}: {doubt}" for doubt, own in names.items()]


def doubts_about(clone: Clone, unseen: Sequence[str] = ()) -> Iterator[str]:
    yield from clone.doubts
    if clone.profile and not clone.fitted:
        yield "The profile is not from a fit, so the interval holds only the luck of the runs."
    if unseen:
        yield f"The recordings never showed {'; '.join(unseen)}. There the prediction is a guess."
