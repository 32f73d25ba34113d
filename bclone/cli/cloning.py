"""The command that fits a clone."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Exit, Option

import bclone
from bclone.cli.options import (
    AgentName,
    DomainName,
    Free,
    Json,
    LevelName,
    Seed,
    Set,
    Signal,
    SkipBad,
    TracePaths,
    Workers,
    numbers,
    pairs,
)
from bclone.cli.output import complain, next_step, print_json, progress_bar, say, supplied_code
from bclone.traces.errors import InputError

_SEARCH = "The search"
_INTERRUPTED_EXIT = 130


def fit(
    context: Context,
    traces: TracePaths,
    out: Annotated[Path, Option(help="The profile to write. Pictures go beside it.")],
    level: LevelName = None,
    domain: DomainName = None,
    agent: AgentName = None,
    free: Free = None,
    set_: Set = None,
    earlier: Annotated[Path | None, Option("--from", metavar="PROFILE", help="Start from an earlier fit.")] = None,
    prior: Annotated[Path | None, Option(metavar="GROUP", help="Start from what 'bclone group' wrote.")] = None,
    recent: Annotated[
        float | None, Option(metavar="RUNS", help="Favour recent runs: weights halve every RUNS runs back.")
    ] = None,
    vary: Annotated[
        str | None, Option(help="Parameters that may differ at corners and near holes, with commas.")
    ] = None,
    certainty: Annotated[bool, Option(help="Find intervals, and judge the clone on left-out runs.")] = True,
    widening: Annotated[float | None, Option(help="A factor on the spread of intervals; by default 1.")] = None,
    tuned: Annotated[
        Path | None, Option("--settings", help="A file that 'bclone tune' wrote.", rich_help_panel=_SEARCH)
    ] = None,
    optimizer: Annotated[
        str | None, Option(help="cma, coordinates, ga, random, or such as mu-plus-lambda.", rich_help_panel=_SEARCH)
    ] = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A setting of the optimizer. Repeats.", rich_help_panel=_SEARCH),
    ] = None,
    distance: Annotated[
        str | None, Option(help="euclidean, cosine, energy, likelihood or statistics.", rich_help_panel=_SEARCH)
    ] = None,
    signal: Signal = None,
    windows: Annotated[
        str | None,
        Option(help="Seconds for each stage, with commas; 0 is whole runs.", rich_help_panel=_SEARCH),
    ] = None,
    samples: Annotated[
        int | None, Option(help="Plays of each run or window, if random.", rich_help_panel=_SEARCH)
    ] = None,
    budget: Annotated[int | None, Option(help="The most candidates to score.", rich_help_panel=_SEARCH)] = None,
    stop: Annotated[
        list[str] | None,
        Option(metavar="RULE=LIMIT", help="Such as target=0.04. Repeats.", rich_help_panel=_SEARCH),
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a fit that was stopped or killed.")] = False,
    skip_bad: SkipBad = False,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Evolve an agent until it plays like the recordings."""
    from bclone.inference.painter import Painter

    # The first thing, so that the helper loads while this process does.
    spare_core = (workers or os.cpu_count() or 1) > 1
    painter = context.with_resource(Painter(helped=spare_core and "matplotlib" not in sys.modules))
    from bclone.core.clones.resolving import domain_in
    from bclone.core.contract.registry import get_domain
    from bclone.core.recordings.door import open_recordings

    group = bclone.load_group(prior) if prior else None
    game = domain or domain_in(agent) or domain_in(earlier) or (group.domain if group else None)
    loaded = open_recordings(traces, game, level, skip_bad=skip_bad)
    from bclone.cli.describing import describe_fit
    from bclone.inference.outputs import FitOutputs, check_profile_path

    if loaded.domain is not get_domain():
        # The other games draw little, and some need the memory.
        painter.dismiss_helper()
    outputs = FitOutputs(loaded, seed, painter)
    check_profile_path(out)
    if out.exists() and any(path and Path(path).exists() and out.samefile(path) for path in (agent, earlier)):
        raise InputError("this profile is an input, so it is left alone. Give --out another name.", out)
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    if resume and not checkpoint.exists():
        complain(f"There is no checkpoint {checkpoint}, so the fit starts afresh.")
    base = bclone.load_settings(tuned) if tuned else bclone.Settings(optimizer)
    if optimizer not in (None, base.optimizer):
        raise InputError(f"these settings are for '{base.optimizer}'. Leave --optimizer out.", tuned)
    asked: dict[str, Any] = {"distance": distance, "signal": signal, "samples": samples, "budget": budget}
    asked |= {
        "windows": numbers(windows, "--windows") if windows else None,
        "options": {**base.options, **pairs(option)},
    }
    asked |= {"stop": stop or None, "recent": recent, "vary": vary, "certainty": certainty, "widening": widening}
    settings = replace(base, **{key: value for key, value in asked.items() if value is not None})
    with progress_bar() as progress, _help_in_compiling(loaded.domain, workers):

        def on_progress(doing: str, done: float) -> None:
            progress(doing, done)
            # Only now, so that a mistake in an option is told before any long work.
            outputs.show_player()

        profile = bclone.fit(
            loaded,
            agent=agent,
            free=free,
            params=pairs(set_),
            earlier=earlier,
            prior=group,
            level=level,
            settings=settings,
            seed=seed,
            workers=workers,
            checkpoint=checkpoint,
            resume=resume,
            on_progress=on_progress,
            on_clone=outputs.show_clone,
        )
        files = outputs.save(profile, out)
    interrupted = profile.fit is not None and profile.fit.stopped == "interrupted"
    if as_json:
        bulky = {"curve", "draws", "samples", "draw_weights", "other_models", "memory", "played"}
        print_json(profile.model_dump(exclude=bulky) | {"files": files})
    else:
        describe_fit(profile)
        say(f"\nWrote {', '.join(map(str, files))}.")
        if interrupted:
            say("\nThis is the best so far. Next, run the same command with --resume to finish.")
        else:
            file, _, _ = (agent or "").rpartition(":")
            supplied_code.extend([file] if file.endswith(".py") and file not in supplied_code else [])
            next_step("judge the clone on runs that it has not seen", "check", out, "OTHER_RUNS")
    if interrupted:
        raise Exit(_INTERRUPTED_EXIT)


def _help_in_compiling(game: "bclone.Domain", workers: int | None) -> AbstractContextManager[None]:
    """Reading the recordings has shown whether the cache is empty."""
    from bclone.core.contract.registry import get_domain
    from bclone.inference.warm_up import warming_up
    from bclone.physics.compiler.code_cache import has_compiled

    helps = has_compiled.is_set() and workers != 1 and game is get_domain()
    return warming_up() if helps else nullcontext()
