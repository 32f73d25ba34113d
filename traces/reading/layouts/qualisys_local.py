"""A Qualisys export whose description says that it is in the plate's own coordinates."""

from dataclasses import replace

from bclone.traces.reading.layouts import qualisys

LAYOUT = replace(
    qualisys.LAYOUT,
    name="Qualisys in the plate's axes",
    mark=rf"{qualisys.LOCAL}[\s\S]*{qualisys.KEYS}",
    axes="-x,y",  # z points down.
    laboratory=False,
)
