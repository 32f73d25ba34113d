"""The five experiments: how far does a demonstration carry, with blind replay, adaptation, and repair?"""

from collections import Counter
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.learning import learn
from bclone.core.display.figures import CLONE, RECORDED, panels
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.quest.demonstrations import mcnemar, numbers, planned, rate, size, style_for, wins, won_games
from bclone.games.quest.measures import style_of
from bclone.games.quest.planner import PLANNER
from bclone.games.quest.playing import STYLES, demonstrate
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import Map

_COUNTS = (1, 3, 5, 10)
_METHODS = ("blind replay", "no repair", "full planner")


class _Task(NamedTuple):
    style: str
    shown: list[Episode]
    level: Map


def run(setup: Setup) -> Result:
    """The three styles take turns, and each map has demonstrations of its own."""
    games = [won_games(style_for(index), setup.seed, f"shown {index}", max(_COUNTS)) for index in range(size(setup))]
    fresh = [generate(number) for number in islice(numbers(setup.seed, "new"), size(setup))]
    conditions = {
        name: [_Task(style_for(n), [own[0][1]], generate(own[0][0], variant)) for n, own in enumerate(games)]
        for name, variant in (("the demonstrated map", ""), ("entities moved", "moved"), ("added obstacles", "harder"))
    } | {
        f"new maps, {count} shown": [
            _Task(style_for(n), [game for _, game in own[:count]], fresh[n]) for n, own in enumerate(games)
        ]
        for count in _COUNTS
    }
    played = {name: [_play(task) for task in conditions[name]] for name in setup.each(list(conditions), "playing")}
    figure, (axes,) = panels(1, (7, 3.6), across=1)
    for place, (method, colour) in enumerate(zip(_METHODS, ("#999999", CLONE, RECORDED), strict=True)):
        shares = [100 * np.mean(wins([each[place] for each in own])) for own in played.values()]
        axes.barh(np.arange(len(shares)) + 0.27 * (place - 1), shares, 0.27, color=colour, label=method)
    axes.set(yticks=range(len(played)), yticklabels=list(played), xlabel="wins, %", ylim=(len(played) - 0.5, -0.5))
    figure.legend(loc="outside upper center", ncols=3)
    setup.keep("quest-transfer", figure)
    same, many = "the demonstrated map", f"new maps, {_COUNTS[-1]} shown"
    orders = [
        _order(each[2]) == _order(task.shown[0]) for task, each in zip(conditions[same], played[same], strict=True)
    ]
    return Result(
        [{"condition": name} | _row(conditions[name], own) for name, own in played.items()],
        {
            "the same order of goals on the demonstrated map": rate(orders),
            "style named rightly, on new maps": rate(_named(conditions[many], [each[2] for each in played[many]])),
            "wins with added obstacles, by style": ", ".join(
                f"{style} {np.mean(wins([each[2] for each in played['added obstacles'][place :: len(STYLES)]])):.0%}"
                for place, style in enumerate(STYLES)
            ),
        },
    )


def _play(task: _Task) -> tuple[Episode, Episode, Episode]:
    blind, library = Episode(task.level), learn(task.shown)
    for given in task.shown[0].inputs:
        if not blind.state.outcome:
            blind.take(given)
    return blind, planned(library, task.level, PLANNER.presets["no-repair"]), planned(library, task.level)


def _row(tasks: list[_Task], played: list[tuple[Episode, Episode, Episode]]) -> dict[str, Any]:
    blind, plain, full = (wins([each[place] for each in played]) for place in range(3))
    pairs = [(each[2], demonstrate(task.style, task.level)) for task, each in zip(tasks, played, strict=True)]
    turns = [len(ours.inputs) / len(theirs.inputs) for ours, theirs in pairs if ours.outcome == theirs.outcome == "won"]
    causes = Counter(_cause(ours) for ours, _ in pairs if ours.outcome != "won")
    return {
        **dict(zip(_METHODS, map(rate, (blind, plain, full)), strict=True)),
        "p, against no repair": mcnemar(full, plain),
        "turns over the demonstrator's": float(np.median(turns)) if turns else None,
        "repairs": float(np.mean([sum(kind == "repair" for _, kind, _ in ours.thoughts) for ours, _ in pairs])),
        "failures": "; ".join(f"{count}: {cause}" for cause, count in causes.most_common()),
    }


def _cause(episode: Episode) -> str:
    """Of those in the last turn, a missing case is the deepest, and otherwise the first goal to fail."""
    reasons = [
        text.rpartition(": ")[2]
        for turn, kind, text in episode.thoughts
        if kind == "pop" and turn == episode.state.turn
    ]
    reasons = [each for each in reasons if each not in ("done", "nothing here is like it")]
    return min(
        reasons,
        key=lambda each: (each != "no case shows how", each != "the fight is too hard"),
        default=episode.outcome,
    )


def _order(episode: Episode) -> list[object]:
    return [leaf.goal for leaf in episode.leaves]


def _named(tasks: list[_Task], clones: list[Episode]) -> list[bool]:
    """By the nearest centroid of the demonstrators' own games."""
    centroids = [
        np.mean([style_of(game) for task in tasks if task.style == style for game in task.shown], axis=0)
        for style in STYLES
    ]
    found = [STYLES[int(np.linalg.norm(centroids - style_of(clone), axis=1).argmin())] for clone in clones]
    return [name == task.style for name, task in zip(found, tasks, strict=True)]
