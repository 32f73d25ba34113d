"""Predicting how a whole audience would do on a level, and what to change."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bclone.cli.options import AudienceArgument, Json, ReachUpRamps, Seed, Set, pairs
from bclone.cli.output import next_step, print_json, print_table, say
from bclone.traces.errors import InputError
from bclone.traces.files import check_page_path, check_writable, write_whole

if TYPE_CHECKING:
    from bclone.board.design.audience import AudiencePreview
    from bclone.board.design.edits import Suggestion


def audience(
    agents: AudienceArgument,
    level: Annotated[str, Argument(help="A built-in name or a file.")],
    win_rate: Annotated[float, Option(help="The mean win rate that suggested edits aim for.")] = 0.7,
    apply: Annotated[int, Option(metavar="N", help="The suggestion that --edited takes.")] = 1,
    edited: Annotated[Path | None, Option(metavar="LEVEL", help="Write the level with a suggested edit.")] = None,
    set_: Set = None,
    runs: Annotated[int, Option(help="For each player.")] = 400,
    reach: ReachUpRamps = None,
    out: Annotated[Path | None, Option(metavar="HTML", help="A page with pictures.")] = None,
    names: Annotated[bool, Option("--names", help="Name the players on the page, instead of numbering them.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Show who a level shuts out and where it goes wrong, and suggest edits."""
    import bclone
    from bclone.board.design.audience import survey
    from bclone.board.design.edits import suggest_edits, why_no_edit
    from bclone.board.design.evolution import LARGEST_VARIED
    from bclone.board.players import find_board_clones
    from bclone.games.balance.domain import Balance

    if out:
        check_page_path(out)
    if edited:
        check_writable(edited)
    elif apply != 1:
        raise InputError("--apply needs --edited, the file for the edited level.")
    clones, loaded = find_board_clones(agents, pairs(set_)), bclone.load_level(level)
    if reach is not None:
        clones = [Balance.previewer.with_reach(clone, loaded, reach) for clone in clones]
    found = survey(clones, loaded, seed, runs)
    suggestions = suggest_edits(clones, loaded, win_rate, seed, found.win_rate)
    if out:
        from bclone.board.design.pages import audience_page

        numbered = [replace(each, name=f"Player {n}") if each.profile else each for n, each in enumerate(clones, 1)]
        shown = found if names else survey(numbered, loaded, seed, runs)
        write_whole(out, audience_page(shown, suggestions, win_rate))
    if not as_json:
        _describe(found, suggestions, win_rate)
    if edited:
        if not 1 <= apply <= len(suggestions):
            there_are = (
                f"Choose from 1 to {len(suggestions)}." if suggestions else why_no_edit(found.win_rate, win_rate)
            )
            raise InputError(f"there is no suggestion {apply} to apply. {there_are}")
        bclone.export_level(replace(suggestions[apply - 1].level, name=edited.stem), edited)
    if as_json:
        files = {"file": out, "edited": edited}
        return print_json(found.summary() | {"suggestions": [each.summary() for each in suggestions]} | files)
    for file in filter(None, (out, edited)):
        say(f"Wrote {file}.")
    if out and not names and any(each.profile for each in clones):
        say("The page numbers the players in the order in which they were given. Add --names to name them.")
    options = ["--win-rate", win_rate, *(word for each in set_ or () for word in ("--set", each))]
    options += ["--seed", seed] * bool(seed) + ["--reach", reach] * bool(reach)
    if edited:
        return next_step("look at the edited level", "audience", *agents, edited, *options)
    if suggestions:
        stem = re.sub(r"-edit-\d+$", "", Path(level).stem)
        new = next(name for number in count(1) if not Path(name := f"{stem}-edit-{number}.toml").exists())
        return next_step("apply the first edit to a copy", "audience", *agents, level, *options, "--edited", new)
    if reach or max(loaded.grid.shape) > LARGEST_VARIED:
        return next_step("take it to a game engine", "export", level, "--out", "level.json")
    return next_step("grow a series", "design", *agents, "--from", level, "--series", "0.9,0.7,0.5", "--out", "series")


def _describe(found: "AudiencePreview", suggestions: Sequence["Suggestion"], target: float) -> None:
    from bclone.board.design.edits import why_no_edit

    rows = [
        (
            each.player + (" (simulated)" if each.simulated else ""),
            f"{each.win_rate:.0%}",
            "{:.0%} to {:.0%}".format(*each.win_interval),
            each.median_seconds,
            "shut out" if each.shut_out else "",
        )
        for each in sorted(found.members, key=lambda member: member.win_rate)
    ]
    print_table(("player", "wins", "90% interval", "seconds", ""), rows)
    say(f"\n{found.sentence}")
    say(found.trouble.sentence if found.trouble else "No run was lost.")
    for warning in found.warnings:
        say(f"Warning: {warning}")
    say()
    say(
        f"To come nearer to {target:.0%}, make one of these edits:"
        if suggestions
        else why_no_edit(found.win_rate, target)
    )
    for number, each in enumerate(suggestions, 1):
        say(f"  {number}. {each.sentence} The win rate goes from {each.before:.0%} to {each.after:.0%}.")
