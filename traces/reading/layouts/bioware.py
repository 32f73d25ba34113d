"""Kistler BioWare's text export. Several plates repeat the titles, and Fz1 to Fz4 are the sensors of one plate."""

from bclone.traces.reading.layouts import Layout

LAYOUT = Layout(
    "Kistler BioWare",
    mark=r"^bioware\b|^abs.?time\b.* fz\b.* a[xy]\b",
    header=r"(.* )?abs.?time",
    channels={"cop_x": "ax", "cop_y": "ay"},
    stated={"rate": r"^rate\b[^\d\n]*(\d+(?:\.\d+)?)"},
    units={"t": "s", "load": "n", "moment": "nm", "cop": "m"},
    axes="-x,y",  # z points down, and y is the direction of walking.
    to_export="Export it from BioWare with Fz, Ax and Ay.",
)
