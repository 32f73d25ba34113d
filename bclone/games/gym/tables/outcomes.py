"""How an episode ended, from the words that tables use for it."""

from itertools import groupby

from bclone.games.gym.tables.sheet import Row, Sheet
from bclone.traces.reading.outcomes import outcome_of

_MEANINGS = {"won": "won", "fell": "lost", "timeout": "lost", "lost": "lost", "stopped": "stopped"}


def outcomes_of(sheet: Sheet, column: str | None, episodes: list[list[Row]]) -> list[str | None]:
    """The last entry of each episode counts, since a log may note `is_success` at every step."""
    entries = [sheet.filled(column, rows) if column else [] for rows in episodes]
    if column in ("outcome", "result") and any(len(list(groupby(own))) > 2 for own in entries):
        sheet.warn(f"'{column}' changes from step to step, so it was not read as the outcome of an episode.")
        return [None] * len(episodes)
    found = [_meaning(sheet, own[-1]) if own else None for own in entries]
    for rows, own, outcome in zip(episodes, entries, found, strict=True):
        if own and not outcome:
            raise sheet.error(
                f"'{column}' is '{own[-1][:40]}', and an outcome is 1 or 0, true or false, won or lost, or stopped. "
                "Change it, or rename the column if it holds something else.",
                rows[-1],
            )
    return found


def _meaning(sheet: Sheet, cell: str) -> str | None:
    if (value := sheet.number(cell)) is not None:
        return {0.0: "lost", 1.0: "won"}.get(value)
    return _MEANINGS.get(outcome_of(cell) or "")
