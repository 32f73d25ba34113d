"""Commands that describe a game and play it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bclone.cli.options import AgentName, Condition, DomainName, Json, Seed, Set, Workers, level_under, pairs
from bclone.cli.output import complain, next_step, print_json, print_table, progress_bar, say, show
from bclone.traces.errors import InputError


def levels(domain: DomainName = None, seed: Seed = 0, as_json: Json = False) -> None:
    """List the built-in levels."""
    from bclone.core.contract.registry import get_domain

    game = get_domain(domain)
    if as_json:
        return print_json({"levels": game.levels})
    say("\n".join(game.levels) or f"The {game.name} domain has no built-in levels.")
    return next_step("let an agent play", "simulate", *game.levels[:1], *(["--domain", domain] if domain else []))


def params(domain: DomainName = None, agent: AgentName = None, seed: Seed = 0, as_json: Json = False) -> None:
    """Describe an agent's parameters."""
    from bclone.core.clones.resolving import find_clone, warn_of
    from bclone.core.contract.registry import agents_of

    clone = find_clone(agent, domain)
    warn_of(clone.notes)
    game, chosen, values = clone.best(clone.leading.agent.name)
    listed = {name: chosen.space[name] for name in chosen.space.shown(values)}
    if as_json:
        described = {name: entry.describe() | {"value": values[name]} for name, entry in listed.items()}
        names = {"domain": game.name, "agent": chosen.name, "presets": list(chosen.presets)}
        return print_json({**names, "parameters": described})
    share = f" It is {clone.leading.weight:.0%} of this clone." if len(clone.models) > 1 else ""
    say(f"{chosen.name}: {chosen.summary}{share}\n")
    rows = []
    for name, entry in listed.items():
        span = "true, false" if entry.kind == "boolean" else f"{show(entry.low)} to {show(entry.high)} {entry.unit}"
        rows.append((name, entry.group, values[name], ", ".join(entry.choices) or span, entry.meaning))
    print_table(("name", "group", "value", "range", "meaning"), rows)
    say(f"\nAgents: {', '.join(agents_of(game))}. Presets of this one: {', '.join(chosen.presets) or 'none'}.")
    first = next(iter(values))
    command = (
        "simulate",
        "--domain",
        game.name,
        "--agent",
        _as_typed(agent, chosen.name),
        "--set",
        f"{first}={show(values[first])}",
    )
    return next_step("change one and play", *command)


def simulate(
    level: Annotated[str | None, Argument(help="A built-in name or a file.")] = None,
    domain: DomainName = None,
    agent: AgentName = None,
    set_: Set = None,
    condition: Condition = None,
    runs: Annotated[int, Option(help="How many runs to play.")] = 1,
    engine: Annotated[str | None, Option(help="pymunk or fast; by default the fastest.")] = None,
    workers: Workers = None,
    out: Annotated[Path | None, Option(help="A folder for one trace a run.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Let an agent play."""
    from bclone.core.clones.resolving import find_clone, warn_of
    from bclone.core.contract.parts.batches import Ending
    from bclone.core.play.simulation import play_runs, play_to_endings
    from bclone.traces.storage import Saver

    clone = find_clone(agent, domain, pairs(set_))
    warn_of(clone.doubts)
    models = "' and '".join(part.agent.name for part in clone.models)
    try:
        loaded = level_under(clone.domain, level, condition)
    except InputError as error:
        hint = (
            f" For a level of another game than '{clone.domain.name}', give --domain."
            if not domain and not agent
            else ""
        )
        raise InputError(error.problem + hint, error.file, error.line) from None
    task, files = (clone, loaded, runs, engine, seed, workers), list[Path]()

    def saving(saver: Saver) -> Iterator[Ending]:
        for trace in play_runs(*task):
            files.append(saver.save(trace))
            yield Ending.of(trace, clone.domain)

    if out and any(out.glob("run-*")):
        complain(f"Warning: {out} already holds runs. These are added, and a fit takes all for one player's.")
    outcomes, steps, seconds = Counter[str](), 0, 0.0
    with progress_bar() as progress:
        for ending in saving(Saver(out)) if out else play_to_endings(*task):
            outcomes[ending.outcome] += 1
            steps, seconds = steps + ending.steps, seconds + ending.seconds
            progress("playing", outcomes.total() / runs)
    if as_json:
        return print_json({"runs": runs, "wins": outcomes["won"], "steps": steps, "files": files, "outcomes": outcomes})
    length = f"{seconds / runs:.1f} {clone.domain.unit}"
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    say(f"Simulated {runs} run{'s' * (runs > 1)} of '{models}': {counts}; {length} on average.")
    if not out:
        return say("\nNext, add --out FOLDER to keep the runs.")
    say(f"Wrote {files[0]}" + (f" to {files[-1].name}." if runs > 1 else "."))
    one_model = ("--agent", _as_typed(agent, models)) if len(clone.models) == 1 else ()
    return next_step("clone the player", "fit", out, *one_model, "--out", "clone.json")


def _as_typed(agent: str | None, name: str) -> str:
    """A model from a file is known to the next command only by that file."""
    return agent if agent and ":" in agent and agent.rpartition(":")[2].isidentifier() else name
