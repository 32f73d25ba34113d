"""A ranking of levels, in the terminal and as a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from bclone.cli.output import print_table, say
from bclone.traces.errors import InputError
from bclone.traces.files import check_writable, write_whole
from bclone.traces.spreadsheets import EXCEL_MARK, format_rows

if TYPE_CHECKING:
    from bclone.board.design.ranking import LevelRanking


def check_table_path(path: Path) -> None:
    check_writable(path)
    if path.exists():
        with path.open("rb") as stream:
            if b"rank,level,win_rate," not in stream.read(40):
                raise InputError("this file exists and is not a ranking of levels, so it is left alone.", path)


def write_table(path: Path, ranking: "LevelRanking", names: Mapping[str, str]) -> None:
    write_whole(path, EXCEL_MARK + format_rows(ranking.rows(names)))


def describe_ranking(ranking: "LevelRanking") -> None:
    from bclone.board.design.audience import SHUT_OUT_BELOW

    if ranking.simulated:
        say("These players are simulated.")
    rows = [
        (
            each.level,
            f"{each.win_rate:.0%}",
            "{:.0%} to {:.0%}".format(*each.win_interval),
            f"{each.median_seconds:.1f}",
            len(each.shut_out) or "",
            *(f"{own.win_rate:.0%}" for own in each.types.values()),
        )
        for each in ranking.levels
    ]
    types = [f"type {label}" for label in ranking.types]
    print_table(("level", "wins", "90% interval", "seconds", "shut out", *types), rows)
    say(f"\nThe hardest level is first. A player who wins under {SHUT_OUT_BELOW:.0%} of the runs is shut out.")
    for each in ranking.levels:
        if each.file and each.level != each.file.stem:
            say(f"{each.level} is {each.file}.")
    say(ranking.about_types)
    for label, segment in ranking.types.items():
        say(f"  Type {label} has {len(segment.players)} players. {segment.description}")
    describe_trust(ranking)
    for warning in ranking.warnings:
        say(f"Warning: {warning}")


def describe_trust(ranking: "LevelRanking", briefly: bool = False) -> None:
    from bclone.board.design.trust import UNNAMED, WHAT_WAS_LEFT_OUT, trust_in_words

    if not ranking.played:
        return
    say(f"\n{trust_in_words(ranking.played)} {WHAT_WAS_LEFT_OUT}\n")
    if not briefly:
        rows = [
            (each.name, each.runs, f"{each.real.win_rate:.0%}", f"{each.predicted.win_rate:.0%}")
            for each in ranking.played
        ]
        print_table(("played", "runs", "won", "predicted"), rows)
        unnamed = any(each.name.startswith(UNNAMED) for each in ranking.played)
        say("A profile keeps no level's name. Give the played levels' files too, and they are named.\n" * unnamed)
