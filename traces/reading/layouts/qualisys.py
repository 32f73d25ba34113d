"""Qualisys Track Manager's TSV export of one force plate. The titles, and the sample and time, may each be missing."""

from bclone.traces.reading.layouts import Layout
from bclone.traces.trace import Floats

_TITLES = [f"{quantity}_{axis}" for quantity in ("Force", "Moment", "COP") for axis in "XYZ"]
LOCAL, KEYS = r"^description .*\blocal\b", r"^(force_plate_(type|name|corner_\w+)\b|data_included force$)"


def _titles(values: Floats) -> list[str] | None:
    return ["SAMPLE", "TIME", *_TITLES][-values.shape[1] :] if 0 <= values.shape[1] - len(_TITLES) <= 2 else None


LAYOUT = Layout(
    "Qualisys",
    mark=rf"\A(?![\s\S]*{LOCAL}[\s\S]*{KEYS})[\s\S]*({KEYS}|^(sample time )?{' '.join(_TITLES).lower()}$)",
    header=r"(sample |time )*force.?[xyz]\b|-?\d",
    titles=_titles,
    stated={"rate": r"^frequency (\d+(?:\.\d+)?)"},
    units={"t": "s", "load": "n", "moment": "nm", "cop": "mm"},
    laboratory=True,
    to_export="Choose a file of force data, whose name ends as in _f_1.tsv.",
)
