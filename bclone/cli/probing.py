"""Commands that learn about a player run by run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bclone
from bclone.cli.options import Json, Seed
from bclone.cli.output import next_step, print_json, say


def probe(
    out: Annotated[
        Path, Option(metavar="LEVEL", help="The level to write: .toml, .json, or .tmx or .tmj; .txt in the quest.")
    ],
    traces: Annotated[list[Path] | None, Argument(metavar="[TRACE...]", help="The runs so far, oldest first.")] = None,
    agent: Annotated[
        str | None, Option(metavar="PROFILE", help="In the quest, a planner whose cases are kept.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Write the next level to record: the one that will show most about the player."""
    found = bclone.probe(traces or (), agent=agent, seed=seed)
    on_board = isinstance(found.level, bclone.Level)
    file = bclone.export_level(found.level, out) if on_board else _write_map(found.level.text, out)
    if as_json:
        return print_json({"file": file} | {key: value for key, value in vars(found).items() if key != "level"})
    say(f"Wrote {file}: {found.level.name}.")
    if not on_board:
        say(f"Two planners that fit these games take different goals on about {found.doubt:.0%} of maps.")
    elif traces:
        doubt = f"{100 * found.doubt:.0f} points either way"
        say(f"After {found.seconds:.0f} s of probes, a predicted win rate may be off by about {doubt}.")
    if found.reason:
        say(f"That is enough. {found.reason}")
        model = ("--agent", agent) if agent else ()
        return next_step("clone the player", "fit", *(traces or ()), *model, "--out", "clone.json")
    return say("\nNext, have it played, and run this again with all the runs so far. Give each level a new file name.")


def _write_map(text: str, out: Path) -> Path:
    from bclone.traces.files import write_new

    if out.suffix.lower() != ".txt":
        raise bclone.InputError("a map of the quest is plain text. End its name in .txt.", out)
    return write_new([out], text)


def update(
    profile: Annotated[Path, Argument(help="A profile from a fit.")],
    traces: Annotated[list[Path], Argument(metavar="TRACE...", help="Later runs of the same player, oldest first.")],
    out: Annotated[Path, Option(metavar="PROFILE", help="The profile to write.")],
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Bring a clone up to date with later runs."""
    from bclone.inference.outputs import check_profile_path, save_profile

    check_profile_path(out)
    if out.resolve() == profile.resolve():
        raise bclone.InputError("an input is never changed. Give --out another name.", out)
    earlier, updated = bclone.load_profile(profile), bclone.update(profile, traces, seed=seed)
    assert earlier.fit
    assert updated.fit
    save_profile(updated, out)
    learnt = len(updated.fit.traces) - len(earlier.fit.traces)
    if as_json:
        return print_json({"file": out, "new_runs": learnt})
    say(f"Wrote {out}. Runs that were new to the clone: {learnt}.")
    return next_step("see how the player would do now", "preview", out, "LEVEL")
