"""OptiTrack Motive's CSV export of one force plate, in that plate's own axes."""

from bclone.traces.reading.layouts import Layout

LAYOUT = Layout(
    "OptiTrack Motive",
    mark=r"^coordinate space local$",
    header=r".*\bmocap.?time\b",
    stated={"depth": r"^offset_z[ .]-?(\d+(?:\.\d+)?)"},
    units={"t": "s", "load": "n", "moment": "nm"},
    axes="-x,y",  # z points down.
)
