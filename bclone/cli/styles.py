"""Commands that say how someone plays, and sort many players into types."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bclone
from bclone.cli.options import DomainName, Json, LevelName, Seed
from bclone.cli.output import next_step, print_json, print_table, say, span

_SHOWN = {"value", "low", "high", "unit", "meaning", "repeats", "advice"}


def style(
    player: Annotated[str, Argument(metavar="PROFILE", help="A profile, a preset, or a folder of recordings.")],
    against: Annotated[str | None, Option(metavar="PROFILE", help="Another player, or an earlier visit.")] = None,
    group: Annotated[Path | None, Option(help="Or a file that 'bclone group' wrote.")] = None,
    level: LevelName = None,
    domain: DomainName = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Say how someone plays, and what differs from another player or visit."""
    found = bclone.style(player, against, group=group, level=level, domain=domain, seed=seed)
    if as_json:
        traits = {name: trait.model_dump(include=_SHOWN) for name, trait in found.traits.items()}
        return print_json(vars(found) | {"traits": traits})
    if found.simulated:
        say("This player is simulated.")
    if found.watched == "clone":
        say("No traits of recordings were kept, so these are from the clone's own play.")
    say(" ".join(found.portrait) or "These runs give no portrait.")
    rows = [
        (name, trait.value, span((trait.low, trait.high)), trait.unit, trait.meaning + ("" if trait.repeats else " *"))
        for name, trait in found.traits.items()
        if trait.low is not None and trait.high is not None
    ]
    if rows:
        say()
        print_table(("trait", "value", "90% interval", "unit", "meaning"), rows)
    if any(trait.value is not None and not trait.repeats for trait in found.traits.values()):
        say("* This differs much between visits, so the portrait does not rest on it.")
    for advice in dict.fromkeys(trait.advice for trait in found.traits.values() if trait.advice):
        say(f"Left open: {', '.join(name for name, each in found.traits.items() if each.advice == advice)}. {advice}")
    if against or group:
        say(f"\nAgainst {against or group}:")
        return say("\n".join(f"  {each}" for each in found.contrasts) or "  No trait clearly differs.")
    return next_step("compare with another player or visit", "style", player, "--against", "OTHER")


def types(
    profiles: Annotated[list[Path], Argument(metavar="PROFILE...", help="One for each player, or a folder of them.")],
    out: Annotated[Path | None, Option(help="A folder for a picture, and a typical clone of each type.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Sort players into a few types by how they play, or say that they form none."""
    from bclone.core.display.figures import save_figure
    from bclone.inference.outputs import save_profile
    from bclone.research.analysis.player_types import named_profiles
    from bclone.traces.errors import InputError

    if out and (any(out.glob("*.json")) or (out / "types.png").exists()):
        raise InputError("this folder already holds profiles or types. Give --out a folder of its own.", out)
    players = named_profiles(profiles)
    found, files = bclone.types(players, seed=seed), []
    if out:
        for label, name in found.typical.items() if len(found.typical) > 1 else ():
            files.append(out / f"type-{label}.json")
            # It is handed on, so it says neither who played, nor when and with what condition, nor where they went.
            save_profile(players[name].model_copy(update={"player": None, "conditions": {}, "played": []}), files[-1])
        files.append(out / "types.png")
        save_figure(found.figure(), files[-1])
    if as_json:
        return print_json({key: value for key, value in vars(found).items() if key != "traits"} | {"files": files})
    say(f"These players are simulated. {found.text}" if found.simulated else found.text)
    if len(found.descriptions) > 1:
        for label, description in found.descriptions.items():
            count = list(found.types.values()).count(label)
            say(f"\nType {label} has {count} players, and {found.typical[label]} is typical. {description}")
        say()
        rows = [(name, label, f"{found.sureness[name]:.0%}") for name, label in found.types.items()]
        print_table(("player", "type", "sureness"), sorted(rows, key=lambda row: row[1]))
    if not out:
        return say("\nNext, add --out FOLDER for a picture, and a typical clone of each type.")
    say(f"\nWrote {', '.join(map(str, files))}.")
    if len(found.typical) == 1:
        return next_step("pool them as one group", "group", *profiles)
    return next_step("see how a type would do on a level", "preview", files[0], "LEVEL")
