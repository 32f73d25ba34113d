"""The row that a vector environment logs after an episode's end: its last observation, with an ignored action."""

from itertools import pairwise

import numpy as np

from bclone.games.gym.tables.columns import Columns
from bclone.games.gym.tables.sheet import Row, Sheet

_LEAST_FOR_REWARDS = 3


def flags(sheet: Sheet, columns: Columns, rows: list[Row]) -> np.ndarray:
    """Which of these rows say that their episode is over."""
    words = [[cell.lower() in ("1", "1.0", "1,0", "true") for cell in sheet.cells(n, rows)] for n in columns.endings]
    return np.any(words, axis=0) if words else np.zeros(len(rows), bool)


def reset_rows(sheet: Sheet, columns: Columns) -> dict[int, Row]:
    """Each such row, under the line of the row that ended its episode. Most tables have none.

    They earn nothing, and they go on from the row before, while the row after them jumps to a new start.
    """
    if not columns.endings:
        return {}
    whose = [sheet.cells(name) for key, name in columns.labels.items() if key not in ("episode", "trial")]
    lanes: dict[tuple[str, ...], list[Row]] = {}
    for place, row in enumerate(sheet.rows):
        lanes.setdefault(tuple(cells[place] for cells in whose), []).append(row)
    ends = [rows[at : at + 3] for rows in lanes.values() for at in np.flatnonzero(flags(sheet, columns, rows)[:-1])]
    whole = [list(rows) for rows in zip(*(end for end in ends if len(end) == 3), strict=True)]
    if not whole or np.isnan(sheet.loose_numbers(columns.actions[0], whole[1])).any():
        return {}
    earned = [sheet.loose_numbers(columns.reward, rows) for rows in whole[1:]] if columns.reward else []
    if earned and earned[0].any():
        return {}
    seen = [np.array([sheet.loose_numbers(name, rows) for name in columns.observations]) for rows in whole]
    onward, after = (np.abs(later - earlier).mean(axis=1) for earlier, later in pairwise(seen))
    jumps = np.log((after + 1e-12) / (onward + 1e-12)).mean() > np.log(2)
    if not (jumps or (earned and earned[1].all() and len(earned[1]) >= _LEAST_FOR_REWARDS)):
        return {}
    sheet.warn("The row after each episode's end was read as its last observation, as a vector environment logs it.")
    return {end[0].line: end[1] for end in ends}
