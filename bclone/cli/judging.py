"""Commands that hold runs or players against recordings."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bclone
from bclone.cli.options import (
    AgentArgument,
    DomainName,
    Json,
    LevelName,
    Seed,
    Set,
    Signal,
    SkipBad,
    TracePaths,
    Workers,
    pairs,
)
from bclone.cli.output import next_step, print_json, print_table, say


def compare(
    first: Annotated[Path, Argument(metavar="TRACE")],
    second: Annotated[Path, Argument(metavar="TRACE")],
    distance: Annotated[str, Option(help="euclidean or cosine.")] = "euclidean",
    signal: Signal = None,
    domain: DomainName = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Measure the distance between two runs."""
    apart = bclone.compare(first, second, distance=distance, signal=signal, domain=domain)
    if as_json:
        return print_json({"distance": apart})
    say(f"The mean {distance} distance is {apart:.4g}.")
    return next_step("clone their player", "fit", first, second, "--out", "clone.json")


def evaluate(
    agent: Annotated[str, Argument(help="An agent, a preset, a profile file, or FILE.py:NAME.")],
    traces: TracePaths,
    against: Annotated[str | None, Option(metavar="AGENT", help="A second one, to compare on the same runs.")] = None,
    level: LevelName = None,
    domain: DomainName = None,
    set_: Set = None,
    skip_bad: SkipBad = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Judge an agent or a clone on recordings."""
    from bclone.core.clones.resolving import find_clone
    from bclone.core.play.evaluation import flattered, recordings_to_judge

    loaded = recordings_to_judge(agent, traces, domain, level, skip_bad)
    result = bclone.evaluate(agent, loaded, params=pairs(set_), against=against, seed=seed)
    if as_json:
        return print_json(asdict(result))
    clone = find_clone(agent, loaded.domain, pairs(set_))
    say(f"On {len(result.errors)} recording{'s' * (len(result.errors) > 1)}; lower is better.\n")
    rows = [
        (agent, result.error, result.score),
        (f"'{clone.leading.agent.name}' at its default parameters", result.default_error, result.default_score),
    ]
    print_table(("", "whole-run error", "score"), rows)
    if result.log_loss is not None:
        say(f"\nIts log loss is {result.log_loss:.4g} for each decision.")
    if against:
        say(f"\n{_told_difference(result, agent, against)}")
    else:
        for caution in flattered([clone], loaded):
            say(f"\n{caution}")
    return next_step("let it play", "simulate", "--agent", agent, "--runs", 20)


def check(
    agent: AgentArgument,
    traces: TracePaths,
    level: LevelName = None,
    domain: DomainName = None,
    set_: Set = None,
    skip_bad: SkipBad = False,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Say whether an agent or a clone plays like the recordings."""
    from bclone.core.play.evaluation import recordings_to_judge

    loaded = recordings_to_judge(agent, traces, domain, level, skip_bad)
    result = bclone.check(agent, loaded, params=pairs(set_), seed=seed, workers=workers)
    if as_json:
        return print_json(vars(result) | {"model_checks": [each.model_dump() for each in result.model_checks]})
    from bclone.cli.describing import describe_checks

    say(result.text)
    describe_checks(result.model_checks)
    if result.grade == "good":
        return next_step("let it play", "simulate", "--agent", agent, "--runs", 20)
    return next_step("fit a clone to these runs", "fit", *traces, "--out", "new-clone.json")


def _told_difference(result: "bclone.Evaluation", agent: str, against: str) -> str:
    measure = str(result.compared_by).replace("_", " ")
    gap = f"Its {measure} less that of {against} is {result.difference:+.3g}"
    if result.difference_interval is None:
        return f"{gap}. One run cannot say whether that is luck."
    low, high = result.difference_interval
    verdict = "Neither is clearly better" if low <= 0 <= high else f"{agent if high < 0 else against} is the better"
    return f"{gap} (95%: {low:+.3g} to {high:+.3g}). {verdict} on these runs."
