"""Commands for researchers."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import bclone
from bclone.cli.options import AgentName, DomainName, Free, Json, Seed, Set, numbers, pairs
from bclone.cli.output import complain, next_step, print_json, print_table, progress_bar, say
from bclone.traces.errors import InputError

Processes = Annotated[int | None, Option("--workers", help="Local processes; by default one a core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler, in place of local processes.")]


def experiment(
    name: Annotated[str | None, Argument(help="Leave it out to list them.")] = None,
    quick: Annotated[bool, Option("--quick", help="A small form that takes seconds.")] = False,
    data: Annotated[Path | None, Option(envvar="BCLONE_DATA", help="The folder of public data sets.")] = None,
    out: Annotated[Path | None, Option(help="A folder for the results.")] = None,
    workers: Processes = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run an experiment or a benchmark."""
    from importlib.metadata import entry_points

    catalogue = entry_points(group="bclone.services")["experiments"].load()
    if name is None:
        summaries = catalogue.summaries()
        if as_json:
            return print_json({"experiments": list(summaries)})
        print_table(("name", "question"), summaries.items())
        return next_step("run one", "experiment", next(iter(summaries)), "--quick")
    with progress_bar() as progress:
        result = catalogue.run(name, catalogue.Setup(quick, seed, data, out, workers, scheduler, progress))
    if as_json:
        return print_json(result._asdict())
    header = list(dict.fromkeys(key for row in result.rows for key in row))
    print_table(header, ([row.get(key) for key in header] for row in result.rows), keys=min(len(header), 2))
    say()
    print_table(("summary", ""), result.summary.items())
    return say(f"\nWrote the results to {out}." if out else "\nNext, add --out FOLDER to keep the results.")


def study(
    file: Annotated[Path, Argument(metavar="TOML", help="The study.")],
    out: Annotated[Path, Option(help="A folder for the results. A study that it holds in part goes on.")],
    workers: Processes = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run a study file: teachers, learners, optimizers and seeds."""
    with progress_bar() as progress:
        result = bclone.run_study(file, out, seed=seed, workers=workers, scheduler=scheduler, on_progress=progress)
    from bclone.research.studies.outputs import brief_table

    failed = [row for row in result.rows if row["failure"]]
    for row in failed:
        complain("Failed: {learner} learning {teacher} with {optimizer}, seed {seed}: {failure}".format(**row))
    if as_json:
        print_json(
            {
                "rows": result.rows,
                "summary": result.summary,
                "tests": result.tests,
                "failed": len(failed),
                "resumed": result.resumed,
            }
        )
    else:
        header, rows = brief_table(result)
        print_table(header, rows, keys=header.index("measure"))
        say(f"\n{len(result.rows)} trials: {result.resumed} from an earlier run, {len(failed)} failed.")
        say("The teachers are simulated." if all(row["simulated"] for row in result.rows) else "")
        say(f"\nNext, open {out / 'errors.png'}. Beside it are the learning curves, results.csv and the paired tests.")
    if len(failed) == len(result.rows):
        raise Exit(1)


def tune(
    out: Annotated[Path, Option(help="The settings to write, for 'fit --settings': .toml or .json.")],
    domain: Annotated[str | None, Option(help="The game; by default the board.")] = None,
    agent: AgentName = None,
    free: Free = None,
    level: Annotated[list[str] | None, Option(help="Where the teachers play. Repeats.")] = None,
    optimizer: Annotated[str | None, Option(help="Whose settings to tune; by default the domain's.")] = None,
    distance: Annotated[str | None, Option(help="What the fits minimise, as in 'fit', or FILE.py:NAME.")] = None,
    windows: Annotated[str | None, Option(help="Keep these windows, with commas; 0 is whole runs.")] = None,
    budget: Annotated[int, Option(help="Evaluations for each fit.")] = 600,
    trials: Annotated[int, Option(help="Settings to try.")] = 40,
    teachers: Annotated[int, Option(help="To tune on; twice as many others judge the winner.")] = 8,
    storage: Annotated[str | None, Option(metavar="URL", help="Such as sqlite:///tuning.db, to resume from.")] = None,
    workers: Processes = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Tune an optimizer's own settings on simulated teachers."""
    from bclone.inference.planning.settings_file import save_settings
    from bclone.traces.files import check_writable
    from bclone.traces.trace import DEFAULT_DOMAIN

    check_writable(out)
    if out.exists():
        bclone.load_settings(out)  # Only earlier settings may be replaced.
    with progress_bar() as progress:
        found = bclone.tune(
            domain or DEFAULT_DOMAIN,
            agent=agent,
            free=free,
            levels=level or (),
            optimizer=optimizer,
            distance=distance,
            windows=numbers(windows, "--windows") if windows else None,
            budget=budget,
            trials=trials,
            teachers=teachers,
            storage=storage,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            on_progress=progress,
        )
    save_settings(found.settings, out)
    if as_json:
        return print_json(vars(found) | {"file": out})
    print_table(
        ("setting", "value"),
        [*found.settings["options"].items(), ("windows", found.settings["windows"] or "the domain's")],
    )
    say(f"\nOf {found.trials} trials, {found.pruned} were pruned. On {found.judged} other simulated teachers,")
    say(
        f"the {found.measure} went from {found.before:.3g} to {found.after:.3g}, and fell for {found.improved} of them."
    )
    if found.after >= found.before:
        return say(
            f"Tuning did not help. Wrote {out} all the same; next, keep the untuned settings or try more trials."
        )
    learner = [word for pair in (("--agent", agent), ("--free", free)) if pair[1] for word in pair]
    return next_step("fit with them", "fit", "RUNS", *learner, "--settings", out, "--out", "clone.json")


def fit_many(
    folders: Annotated[
        list[Path], Argument(metavar="FOLDER...", help="A folder for each player, or one that holds them.")
    ],
    out: Annotated[Path, Option(help="A folder for the profiles. Those that are up to date are not fitted again.")],
    agent: AgentName = None,
    free: Free = None,
    set_: Set = None,
    domain: DomainName = None,
    settings: Annotated[Path | None, Option(help="A file that 'bclone tune' wrote.")] = None,
    workers: Processes = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fit each of many players, on all cores or on a cluster."""
    from bclone.core.clones.resolving import domain_in
    from bclone.core.contract.parts.reading import GAME_PREFIX
    from bclone.core.recordings.door import read_recordings
    from bclone.inference.outputs import check_profile_path
    from bclone.research.batch_folder import keep, request_key, up_to_date
    from bclone.research.batches import named_folders

    search = bclone.load_settings(settings) if settings else None
    pending, keys, kept, failed = {}, {}, {}, {}
    for name, folder in named_folders(folders).items():
        try:
            check_profile_path(out / f"{name}.json")
            runs = read_recordings(folder, domain or domain_in(agent))
        except InputError as error:
            failed[name] = str(error)
            continue
        keys[name] = request_key(runs, agent, free, pairs(set_), domain, search and search.described(), seed)
        if profile := up_to_date(out / f"{name}.json", keys[name]):
            kept[name] = profile
        else:
            pending[name] = runs
    skipped, files = sorted(kept), []
    options: dict[str, Any] = {"agent": agent, "free": free, "params": pairs(set_), "domain": domain, "seed": seed}
    with progress_bar() as progress:
        fits = bclone.fit_many(pending, settings=search, workers=workers, scheduler=scheduler, **options)
        for count, (name, result) in enumerate(fits, 1):
            if isinstance(result, InputError):
                failed[name] = str(result)
            else:
                kept[name] = result
                files.append(out / f"{name}.json")
                keep(result, files[-1], keys[name])
            progress(name, count / len(pending))
    for name, problem in failed.items():
        complain(f"Failed: {name}: {problem}")
    grades = {name: each.verdict.grade if each.verdict else "unchecked" for name, each in sorted(kept.items())}
    if as_json:
        print_json({"files": sorted(files), "failed": failed, "skipped": skipped, "grades": grades})
    else:
        say(f"Wrote {len(files)} profiles to {out}; skipped {len(skipped)} that are up to date; {len(failed)} failed.")
        if not_good := [f"{name} ({grade})" for name, grade in grades.items() if grade != "good"]:
            say(f"These clones are not good: {', '.join(not_good)}.")
        if any(key.startswith(GAME_PREFIX) for each in kept.values() for key in each.experience):
            next_step("rank a folder of maps for these players", "audience", out, "MAPS")
        elif kept:
            next_step("read one", "report", out / f"{min(kept)}.json", "--out", "report.html")
    if failed:
        raise Exit(2)
