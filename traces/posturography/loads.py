"""The load on a board or a plate: its unit, and whether it is a person."""

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.units import UNITS
from bclone.traces.trace import Floats

LIGHTEST_KG, _HEAVIEST_KG = 10.0, 250.0
#: A steady load below this may be a child, or an empty plate that was not zeroed.
DOUBTFUL_KG = 25.0
_RAW_COUNTS = 3000.0


class EmptyPlateError(InputError):
    """Nobody stands there."""


def is_noise(load: Floats) -> bool:
    """A person only presses, in whatever unit. An empty plate pulls nearly as much, and in turns."""
    return bool(np.count_nonzero(np.diff(load > 0)) >= 10 and np.percentile(load, 5) < -0.25 * load.max())


def kilograms(table: Table, label: str | None, totals: Floats) -> float:
    """The worth of the file's unit of load."""
    heavy = float(np.percentile(totals, 90)) if len(totals) else 0.0
    if label and (heavy * UNITS["load"][label] <= _HEAVIEST_KG or "load" in table.layout.units):
        unit = label
    elif heavy > _RAW_COUNTS:
        # The next file with these columns may hold counts, so the answer is not kept.
        hint = f"Only if the person weighs about {heavy / 1000:.0f} kg, and the empty board reads about 0."
        answers = [Answer("They are grams", {"units": "load=g"})]
        grams = Question("load", "Are the loads in grams?", answers, lasting=False, hint=hint)
        raise table.unclear(raw_counts(f"add up to {heavy:,.0f}, so they look like"), grams)
    elif not label and is_noise(totals):
        unit = "n"
    else:
        unit = "n" if heavy > _HEAVIEST_KG else "kg"
        if label or unit == "n":
            said = f"are labelled {label}" if label else "have no unit"
            table.warnings.append(f"The loads {said} and add up to {heavy:.0f}, so they were read as newtons.")
    table.how["unit of load"] = "N" if unit == "n" else unit
    return UNITS["load"][unit]


def raw_counts(how: str) -> str:
    return (
        f"the sensors {how} raw counts. Each sensor has its own zero and gain, and without that calibration "
        "they cannot give a centre of pressure. Export the log in kg."
    )


def weight(load: Floats) -> float:
    """The person's usual load in kg, or 0 if there is none."""
    loaded = load[load > LIGHTEST_KG]
    if not len(loaded):
        return 0.0
    usual = float(np.median(loaded))
    # A plate that was not zeroed may lie empty for most of the file.
    more = loaded[loaded > usual + DOUBTFUL_KG]
    return float(np.median(more)) if usual < DOUBTFUL_KG and len(more) > 0.05 * len(loaded) else usual


def standing(table: Table, load: Floats, rows: Rows) -> Rows:
    """An empty board has a wild centre of pressure, so keep the rows with at least half the person on it."""
    if not (usual := weight(load[rows])):
        heaviest = float(load[rows].max(initial=0))
        in_newtons = table.how.get("unit of load") == "N" and not table.layout.units
        raise EmptyPlateError(
            f"nobody stands on the board: no row has a load of {LIGHTEST_KG:g} kg, and the greatest is {heaviest:.2g}."
            + (
                " If the loads are kg and not what the file says, give --units load=kg."
                if heaviest > LIGHTEST_KG / 9 and in_newtons and not is_noise(load[rows])
                else ""
            ),
            table.path,
        )
    # One trial may be a child's and the next an adult's.
    trials = np.split(load[rows], np.searchsorted(rows, table.trial_starts))
    weights = [min(own, usual) if (own := weight(each)) >= DOUBTFUL_KG else usual for each in trials]
    return table.drop(
        rows, load[rows] < np.repeat(weights, list(map(len, trials))) / 2, "in which nobody stands on the board"
    )
