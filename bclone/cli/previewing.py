"""Predicting play on a level."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bclone.cli.options import AgentArgument, Condition, DomainName, Json, ReachUpRamps, Seed, Set, level_under, pairs
from bclone.cli.output import next_step, print_json, print_table, progress_bar, say
from bclone.traces.errors import InputError
from bclone.traces.files import check_page_path, write_whole

if TYPE_CHECKING:
    from bclone.core.play.previewer import Outlook
    from bclone.games.balance.preview import Preview


def preview(
    agent: AgentArgument,
    levels: Annotated[
        list[str] | None, Argument(metavar="[LEVEL...]", help="Built-in names or files; by default the first.")
    ] = None,
    condition: Condition = None,
    also: Annotated[list[str] | None, Option(metavar="AGENT", help="Another player, for one table. Repeats.")] = None,
    domain: DomainName = None,
    set_: Set = None,
    runs: Annotated[int, Option(help="For each player on each level.")] = 400,
    time_limit: Annotated[float | None, Option(help="Seconds, in place of the levels' own.")] = None,
    reach: ReachUpRamps = None,
    out: Annotated[Path | None, Option(metavar="HTML", help="A page with pictures.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Predict how a player would do on a level, or under some conditions."""
    from bclone.core.clones.resolving import find_clones
    from bclone.core.play.preview import predict
    from bclone.games.balance.domain import Balance

    if out:
        check_page_path(out)
    game = find_clones(agent, domain)[0].domain
    clones = find_clones([agent, *(also or ())], game, pairs(set_))
    names: Sequence[str | None] = levels or (None,)
    loaded, on_the_board = (
        [level_under(game, level, condition) for level in names],
        isinstance(game, Balance),
    )
    if time_limit is not None:
        if not on_the_board:
            raise InputError(f"--time-limit is for the board, and this player plays '{game.name}'.")
        loaded = [replace(level, time_limit=time_limit, guessed_time=None) for level in loaded]
    found, tasks = [], list(product(clones, loaded))
    with progress_bar() as progress:
        for index, (clone, level) in enumerate(tasks):
            progress(f"{clone.name} on {getattr(level, 'name', level)}", index / len(tasks))
            found.append(predict([clone], level, runs, seed, reach))
    if out:
        from bclone.board.design.pages import preview_page
        from bclone.core.play.preview_page import outlook_page

        write_whole(out, preview_page(found) if on_the_board else outlook_page(game, found))
    if as_json:
        return print_json(found[0].summary() | {"table": [each.summary() for each in found], "file": out})
    if not on_the_board:
        _describe_outlooks(found)
        return say(f"\nWrote {out}." if out else "\nNext, add --out PAGE.html for a picture.")
    describe_previews(found)
    if len(found) == 1 and found[0].losses:
        places = (f"{loss.column},{loss.row} ({loss.share:.1%} {loss.how})" for loss in found[0].losses[:3])
        say(f"\nThe commonest losses, by column,row: {'; '.join(places)}.")
    say(f"\nWrote {out}." if out else "\n--out PAGE.html adds a heat map.")
    return next_step("evolve levels for this player", "design", agent, "--win-rate", 0.7, "--out", "levels")


def describe_previews(previews: list["Preview"]) -> None:
    rows = [
        (
            each.player + (" (simulated)" if each.simulated else ""),
            each.level.name,
            f"{each.win_rate:.0%}",
            "{:.0%} to {:.0%}".format(*each.win_interval),
            each.median_seconds,
            *(f"{share:.0%}" for share in each.demand.values()),
        )
        for each in previews
    ]
    print_table(
        ("player", "level", "wins", "90% interval", "seconds", "lean left", "right", "forward", "back"), rows, keys=2
    )
    for leans in dict.fromkeys(each.leans_in_words for each in previews if each.leans):
        levels = list(dict.fromkeys(each.level.name for each in previews if each.leans_in_words == leans))
        say(f"The ramps of {', '.join(levels)} ask for {leans}.")
    for player, warning in dict.fromkeys((each.player, warning) for each in previews for warning in each.warnings):
        levels = [each.level.name for each in previews if each.player == player and warning in each.warnings]
        say(f"Warning, {player} on {', '.join(levels)}: {warning}")


def _describe_outlooks(outlooks: list["Outlook"]) -> None:
    for each in outlooks:
        wins = "wins {:.0%} (90% interval {:.0%} to {:.0%})".format(each.win_rate, *each.win_interval)
        who = each.player + (" (simulated)" if each.simulated else "")
        say(f"{who} on {each.level}: {wins}, in a median of {each.median_length:g} {each.unit}.")
        for label, things in each.tallies.items():
            say(f"  It {label}: {'; '.join(f'{thing} ({share:.0%})' for thing, share in list(things.items())[:8])}.")
        for warning in each.warnings:
            say(f"  Warning: {warning}")
