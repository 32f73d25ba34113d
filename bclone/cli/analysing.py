"""Commands for what comes after a fit: ranking models, pooling players, and following learning."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import bclone
from bclone.cli.options import AgentName, DomainName, Free, Json, LevelName, Seed, TracePaths, Workers
from bclone.cli.output import next_step, print_json, print_table, progress_bar, say, span
from bclone.traces.errors import InputError


def rank(
    traces: TracePaths,
    agents: Annotated[list[str], Option("--agent", help="A model, or FILE.py:NAME. Give two or more.")],
    folds: Annotated[int, Option(help="The number of parts that are left out in turn.")] = 5,
    level: LevelName = None,
    domain: DomainName = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Rank several models of one player by cross-validation."""
    with progress_bar() as progress:
        found = bclone.rank(
            traces, agents, folds=folds, level=level, domain=domain, seed=seed, workers=workers, on_progress=progress
        )
    if as_json:
        return print_json(asdict(found))
    whose = " of a simulated player" if found.simulated else ""
    say(f"On {found.runs} runs{whose}, left out in {found.folds} folds; lower is better.\n")
    first, *others = found.rows
    rows = [(first["model"], first["parameters"], first["value"], "", "", "")]
    for row in others:
        gap = row["difference"], span((row["low"], row["high"])), "worse" if row["worse"] else "not clearly worse"
        rows.append((row["model"], row["parameters"], row["value"], *gap))
    print_table(("model", "parameters", found.measure.replace("_", " "), "difference", "95% interval", ""), rows)
    say(f"\nOf those that are not clearly worse, '{found.best}' has the fewest parameters.")
    typed = next((each for each in agents if ":" in each and _name_of(each) == found.best), found.best)
    alone = () if " + " in found.best else ("--agent", typed)
    return next_step("fit it", "fit", *traces, *alone, *_domain(domain), "--out", "clone.json")


def group(
    profiles: Annotated[list[Path], Argument(metavar="PROFILE...", help="One for each player, or a folder of them.")],
    out: Annotated[Path | None, Option(help="The group to write, for 'fit --prior'.")] = None,
    against: Annotated[
        list[Path] | None, Option(metavar="PROFILE", help="A folder with a second group, or its profiles. Repeats.")
    ] = None,
    agent: Annotated[str | None, Option(help="Of clones that mix models, the one to pool.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Pool players into a population's mean and spread, and compare two groups."""
    if out and out.is_file() and out.stat().st_size:
        try:
            bclone.load_group(out)
        except InputError:
            raise InputError(
                "this file exists and is not a group, so it is left alone. Choose another name.", out
            ) from None
    found = bclone.group(profiles, against or None, agent=agent)
    if out:
        found.save(out)
    if as_json:
        return print_json(found.model_dump() | {"file": out})
    say(f"{found.players} {'simulated ' * found.simulated}players of '{found.agent}'.\n")
    if found.traits:
        pooled = [(name, t.mean, span(t.interval), span(t.usual), t.unit) for name, t in found.traits.items()]
        print_table(("trait", "mean", "90% interval", "nine players in ten", "unit"), pooled)
        say()
    known = {name: mean for name, mean in found.mean.items() if name not in found.undetermined}
    rows = [(name, mean, span(found.mean_intervals.get(name)), found.spread.get(name)) for name, mean in known.items()]
    print_table(("parameter", "mean", "90% interval", "spread between players"), rows)
    if found.undetermined:
        say(f"\nMost of the fits left these open: {', '.join(found.undetermined)}.")
    if against:
        say("\nThis group less the other. The p-values allow for the number of comparisons.\n")
        gaps = [
            (
                name if gap.value is None else f"share with {name} {gap.value}",
                *(gap.difference, span(gap.interval), gap.p_value, "DIFFERS" if gap.clear else ""),
            )
            for name, gap in (*found.trait_differences.items(), *found.differences.items())
        ]
        print_table(("trait or parameter", "difference", "95% interval", "p", ""), gaps)
    if not out:
        return say("\nNext, add --out FILE.json to keep the group as a prior.")
    say(f"\nWrote {out}.")
    return next_step("fit a new player of this group", "fit", "RUNS", "--prior", out, "--out", "clone.json")


def learning(
    traces: Annotated[
        list[Path], Argument(metavar="TRACE...", help="One player's runs in order, or one folder for each day.")
    ],
    by: Annotated[
        str | None, Option(help="A key that the runs note, such as day, or a number of runs for each block.")
    ] = None,
    parameters: Annotated[bool, Option(help="Fit each period, to follow the parameters too.")] = True,
    plot: Annotated[Path | None, Option(metavar="PNG", help="Draw it.")] = None,
    agent: AgentName = None,
    free: Free = None,
    level: LevelName = None,
    domain: DomainName = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Follow a player's performance and parameters over runs or days, and forecast the next."""
    from bclone.core.display.figures import check_picture_path, panels, save_figure
    from bclone.research.analysis.ordering import in_order

    if plot:
        check_picture_path(plot)
    in_folders = by is None and len(traces) > 1 and all(path.is_dir() for path in traces)
    named = {str(path) if len({each.name for each in traces}) < len(traces) else path.name: path for path in traces}
    arguments: dict[str, Any] = {"agent": agent, "free": free, "level": level, "domain": domain, "workers": workers}
    with progress_bar() as progress:
        period = int(by) if by and by.removeprefix("-").isdecimal() else by
        runs = {name: named[name] for name in in_order(list(named))} if in_folders else traces
        found = bclone.learning(runs, by=period, parameters=parameters, seed=seed, on_progress=progress, **arguments)
    measures = list(dict.fromkeys(row["measure"] for row in found.rows))
    if plot:
        figure, all_axes = panels(len(measures), (4.2, 2.6), across=3)
        for measure, axes in zip(measures, all_axes, strict=True):
            bclone.plot_learning(found, measure, axes).set_title("")
        figure.suptitle(f"Learning{' (simulated)' * found.simulated}, with 90% intervals")
        save_figure(figure, plot)
    if as_json:
        return print_json({key: value for key, value in vars(found).items() if key != "profiles"} | {"file": plot})
    rows = []
    for measure in measures:
        own = [row for row in found.rows if row["measure"] == measure]
        own += [found.forecast[measure] | {"period": "forecast"}] if measure in found.forecast else []
        name = found.skill if measure == measures[0] else measure
        rows += [(name * (row is own[0]), row["period"], row["value"], span((row["low"], row["high"]))) for row in own]
    print_table(("measure", found.by, "value", "90% interval"), rows)
    say(f"\n{'This player is simulated. ' * found.simulated}{found.text}")
    return say(f"\nWrote {plot}." if plot else "\nNext, add --plot learning.png to draw it.")


def _name_of(agent: str) -> str:
    from bclone.core.contract.plugins import parse_reference, resolve

    return str(resolve(parse_reference(agent, Path())).name)


def _domain(domain: str | None) -> tuple[str, ...]:
    return ("--domain", domain) if domain else ()
