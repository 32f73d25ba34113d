"""Commands for researchers."""

from pathlib import Path
from typing import Annotated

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
    folders: Annotated[list[Path], Argument(metavar="FOLDER...", help="One folder of recordings for each player.")],
    out: Annotated[Path, Option(help="A folder for the profiles. Players who have one there are skipped.")],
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
    from bclone.research.batches import named_folders
    from bclone.traces.files import check_writable

    players = named_folders(folders)
    check_writable(out / "profile.json")
    pending = {name: folder for name, folder in players.items() if not (out / f"{name}.json").exists()}
    search, files, failed = bclone.load_settings(settings) if settings else None, [], {}
    with progress_bar() as progress:
        for name, result in bclone.fit_many(
            pending,
            agent=agent,
            free=free,
            params=pairs(set_),
            domain=domain,
            settings=search,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
        ):
            if isinstance(result, InputError):
                failed[name] = str(result)
                complain(f"Failed: {name}: {result}")
            else:
                files.append(out / f"{name}.json")
                result.save(files[-1])
            progress(name, (len(files) + len(failed)) / len(pending))
    if as_json:
        print_json({"files": sorted(files), "failed": failed, "skipped": sorted(players.keys() - pending.keys())})
    else:
        say(f"Wrote {len(files)} profiles to {out}; skipped {len(players) - len(pending)}; {len(failed)} failed.")
        if len(pending) < len(players):
            say("A player who has a profile there is skipped. Delete that profile to fit them again.")
        if first := min(files or out.glob("*.json"), default=None):
            next_step("read one", "report", first, "--out", "report.html")
    if failed:
        raise Exit(2)
