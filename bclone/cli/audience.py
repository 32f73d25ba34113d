"""Predicting how a whole audience would do on one level or many, and what to change."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bclone.cli.level_ranking import check_table_path, describe_ranking, describe_trust, write_table
from bclone.cli.options import Json, ReachUpRamps, Seed, Set, pairs
from bclone.cli.output import next_step, print_json, print_table, progress_bar, say
from bclone.traces.errors import InputError
from bclone.traces.files import check_page_path, check_writable, write_whole

if TYPE_CHECKING:
    from bclone.board.design.audience import AudiencePreview
    from bclone.board.design.edits import Suggestion

_ONE_LEVEL = "With one level"


def audience(
    arguments: Annotated[
        list[str],
        Argument(metavar="PROFILE... LEVEL...", help="Files, folders of them, or built-in names, in any order."),
    ],
    win_rate: Annotated[
        float, Option(help="The mean win rate that suggested edits aim for.", rich_help_panel=_ONE_LEVEL)
    ] = 0.7,
    apply: Annotated[
        int, Option(metavar="N", help="The suggestion that --edited takes.", rich_help_panel=_ONE_LEVEL)
    ] = 1,
    edited: Annotated[
        Path | None, Option(metavar="LEVEL", help="Write the level with a suggested edit.", rich_help_panel=_ONE_LEVEL)
    ] = None,
    set_: Set = None,
    runs: Annotated[int | None, Option(help="For each player on each level.")] = None,
    reach: ReachUpRamps = None,
    out: Annotated[Path | None, Option(metavar="HTML", help="A page with pictures.")] = None,
    csv: Annotated[Path | None, Option("--csv", metavar="CSV", help="The ranked table.")] = None,
    names: Annotated[bool, Option("--names", help="Name the players in files, instead of numbering them.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Rank levels for many players. For one level, show where it goes wrong and suggest edits."""
    import bclone
    from bclone.board.design.audience import survey
    from bclone.board.design.edits import suggest_edits, why_no_edit
    from bclone.board.design.evolution import LARGEST_VARIED
    from bclone.board.design.lineup import open_levels, sort_arguments
    from bclone.board.design.ranking import rank_for, ranking_of
    from bclone.board.design.segments import segments_of
    from bclone.board.players import find_board_clones, in_their_game
    from bclone.core.play.preview import RUNS
    from bclone.games.balance.domain import Balance

    if out and out.suffix.lower() == ".csv" and not csv:
        out, csv = None, out
    for path, check in ((out, check_page_path), (csv, check_table_path), (edited, check_writable)):
        if path:
            check(path)
    if apply != 1 and not edited:
        raise InputError("--apply needs --edited, the file for the edited level.")
    agents, levels = sort_arguments(arguments)
    clones, (entrants, unreadable) = find_board_clones(agents, pairs(set_)), open_levels(levels)
    shown = {} if names else {each.name: f"Player {n}" for n, each in enumerate(clones, 1) if each.profile}
    options: list[object] = [word for each in set_ or () for word in ("--set", each)]
    options += ["--seed", seed] * bool(seed)
    files = {"file": out, "csv": csv, "edited": edited}

    def report_files() -> None:
        for file in filter(None, files.values()):
            say(f"Wrote {file}.")
        if (out or csv) and shown:
            say("The players are numbered there in the order in which they were given. Add --names to name them.")

    if len(entrants) + len(unreadable) > 1:
        if edited or win_rate != 0.7:
            raise InputError("--win-rate and --edited are for the edits of one level, so give only one.")
        with progress_bar() as progress:
            ranking = rank_for(clones, entrants, unreadable, runs, reach, seed, progress, as_fitted=not set_)
        if out:
            from bclone.board.design.pages import ranking_page

            write_whole(out, ranking_page(ranking, shown))
        if csv:
            write_table(csv, ranking, shown)
        if as_json:
            return print_json(ranking.summary() | files)
        describe_ranking(ranking)
        say()
        report_files()
        if not out:
            say("--out PAGE.html adds a sheet of the maps, and --csv TABLE.csv the whole table.")
        hardest = ranking.levels[0]
        return next_step("get edits for the hardest", "audience", *agents, hardest.file or hardest.level, *options)

    level, loaded = entrants[0].file or entrants[0].name, in_their_game(clones, entrants[0].level)
    if reach is not None:
        clones = [Balance.previewer.with_reach(clone, loaded, reach) for clone in clones]
    runs = RUNS if runs is None else runs
    found = survey(clones, loaded, seed, runs)
    suggestions = suggest_edits(clones, loaded, win_rate, seed, found.win_rate)
    ranking = ranking_of(clones, entrants, [found], segments_of(clones, seed), as_fitted=not set_)
    if out:
        from bclone.board.design.pages import audience_page

        numbered = [replace(each, name=shown.get(each.name, each.name)) for each in clones]
        drawn = survey(numbered, loaded, seed, runs) if shown else found
        write_whole(out, audience_page(drawn, ranking, suggestions, win_rate))
    if csv:
        write_table(csv, ranking, shown)
    if not as_json:
        _describe(found, suggestions, win_rate)
        describe_trust(ranking, briefly=True)
    if edited:
        if not 1 <= apply <= len(suggestions):
            there_are = (
                f"Choose from 1 to {len(suggestions)}." if suggestions else why_no_edit(found.win_rate, win_rate)
            )
            raise InputError(f"there is no suggestion {apply} to apply. {there_are}")
        bclone.export_level(replace(suggestions[apply - 1].level, name=edited.stem), edited)
    if as_json:
        edits = {"suggestions": [each.summary() for each in suggestions]}
        return print_json(ranking.summary() | found.summary() | edits | files)
    report_files()
    options = ["--win-rate", win_rate, *options, *["--reach", reach] * bool(reach)]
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
    from bclone.board.design.cautions import said_once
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
    for warning in said_once(found.warnings, [each.player for each in found.members]):
        say(f"Warning: {warning}")
    say()
    say(
        f"To come nearer to {target:.0%}, make one of these edits:"
        if suggestions
        else why_no_edit(found.win_rate, target)
    )
    for number, each in enumerate(suggestions, 1):
        say(f"  {number}. {each.sentence} The win rate goes from {each.before:.0%} to {each.after:.0%}.")
