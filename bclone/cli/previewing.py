"""Predicting play on a level."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from typer import Argument, Option

from bclone.cli.options import AgentArgument, DomainName, Json, Seed, Set, pairs
from bclone.cli.output import next_step, print_json, print_table, progress_bar, say
from bclone.traces.errors import InputError
from bclone.traces.files import check_page_path, write_whole

if TYPE_CHECKING:
    from bclone.core.clones.opening import Clone
    from bclone.core.contract.domain import Domain
    from bclone.core.play.preview import Outlook
    from bclone.games.balance.preview import Preview

_Found = TypeVar("_Found")


def preview(
    agent: AgentArgument,
    levels: Annotated[list[str], Argument(metavar="LEVEL...", help="Built-in names or files.")],
    also: Annotated[list[str] | None, Option(metavar="AGENT", help="Another player, for one table. Repeats.")] = None,
    domain: DomainName = None,
    set_: Set = None,
    runs: Annotated[int, Option(help="For each player on each level.")] = 400,
    time_limit: Annotated[float | None, Option(help="Seconds, in place of the levels' own.")] = None,
    out: Annotated[Path | None, Option(metavar="HTML", help="A page with pictures.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Predict how a player would do on a level."""
    from bclone.core.clones.resolving import find_clone
    from bclone.games.balance.domain import Balance

    if out:
        check_page_path(out)
    game = find_clone(agent, domain).posterior.domain
    request = _Request([agent, *(also or ())], pairs(set_), game, levels, runs, seed, out, as_json)
    if isinstance(game, Balance):
        return _preview_the_board(request, time_limit)
    if time_limit is not None:
        raise InputError(f"--time-limit is for the board, and this player plays '{game.name}'.")
    return _preview_any_game(request)


class _Request(NamedTuple):
    agents: list[str]
    params: dict[str, str]
    game: "Domain"
    levels: list[str]
    runs: int
    seed: int
    out: Path | None
    as_json: bool

    def for_each_pair(
        self, predict: Callable[..., _Found], clones: Sequence["Clone"], levels: list[Any]
    ) -> list[_Found]:
        found, tasks = [], list(product(clones, zip(self.levels, levels, strict=True)))
        with progress_bar() as progress:
            for index, (clone, (name, level)) in enumerate(tasks):
                progress(f"{clone.name} on {name}", index / len(tasks))
                found.append(predict(clone, level, self.runs, self.seed))
        return found

    def print_json(self, found: "Sequence[Preview | Outlook]") -> None:
        print_json(found[0].summary() | {"table": [each.summary() for each in found], "file": self.out})


def _preview_the_board(request: _Request, time_limit: float | None) -> None:
    from bclone.board.players import find_board_clone
    from bclone.games.balance.preview import predict

    clones = [find_board_clone(each, request.params) for each in request.agents]
    levels = [request.game.load_level(each) for each in request.levels]
    timed = levels if time_limit is None else [replace(level, time_limit=time_limit) for level in levels]
    found = request.for_each_pair(predict, clones, timed)
    if request.out:
        from bclone.board.design.pages import preview_page

        write_whole(request.out, preview_page(found))
    if request.as_json:
        return request.print_json(found)
    describe_previews(found)
    if len(found) == 1 and found[0].losses:
        places = (f"{loss.column},{loss.row} ({loss.share:.1%} {loss.how})" for loss in found[0].losses[:3])
        say(f"\nThe commonest losses, by column,row: {'; '.join(places)}.")
    say(f"\nWrote {request.out}." if request.out else "\n--out PAGE.html adds a heat map.")
    return next_step("evolve levels for this player", "design", request.agents[0], "--win-rate", 0.7, "--out", "levels")


def _preview_any_game(request: _Request) -> None:
    from bclone.core.clones.resolving import find_clone
    from bclone.core.play.preview import foresee

    clones = [find_clone(each, request.game, request.params) for each in request.agents]
    found = request.for_each_pair(foresee, clones, [request.game.load_level(each) for each in request.levels])
    if request.out:
        from bclone.board.design.pages import outlook_page

        write_whole(request.out, outlook_page(request.game, found))
    if request.as_json:
        return request.print_json(found)
    _describe_outlooks(found)
    return say(f"\nWrote {request.out}." if request.out else "\nNext, add --out PAGE.html for a picture.")


def describe_previews(previews: list["Preview"]) -> None:
    rows = [
        (
            each.player + " (simulated)" * each.simulated,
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
    for player, warning in dict.fromkeys((each.player, warning) for each in previews for warning in each.warnings):
        levels = [each.level.name for each in previews if each.player == player and warning in each.warnings]
        say(f"Warning, {player} on {', '.join(levels)}: {warning}")


def _describe_outlooks(outlooks: list["Outlook"]) -> None:
    for each in outlooks:
        wins = "wins {:.0%} (90% interval {:.0%} to {:.0%})".format(each.win_rate, *each.win_interval)
        who = each.player + " (simulated)" * each.simulated
        say(f"{who} on {each.level}: {wins}, in a median of {each.median_length:g} {each.unit}.")
        for label, things in each.tallies.items():
            say(f"  It {label}: {'; '.join(f'{thing} ({share:.0%})' for thing, share in list(things.items())[:8])}.")
        for warning in each.warnings:
            say(f"  Warning: {warning}")
