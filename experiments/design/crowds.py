"""What do ten times the clones cost, for a catalogue and for a series?"""

from itertools import cycle

from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.design.catalogue import fitted_audience
from bclone.experiments.measuring import measure_command, scratch_folder


def run(setup: Setup) -> Result:
    """The audiences are copies of a few clones, each of which is loaded and played as a player of its own."""
    profiles, sizes, rows = fitted_audience(setup), (3, 30) if setup.quick else (20, 200), []
    tiny = "catalogue", "--plays", 960, "--columns", 2, "--rows", 2
    full = {"a catalogue": ("catalogue",), "a series": ("design", "--series", "0.9,0.7,0.5,0.3")}
    commands = {"a tiny catalogue": tiny} if setup.quick else full
    with scratch_folder() as folder:
        for size in sizes:
            for number, profile in zip(range(size), cycle(profiles)):
                profile.save(folder / str(size) / f"{number}.json")
        common = "--seed", setup.seed, "--out", folder / "levels"
        if not setup.quick:
            # So that compiling is not charged to the smaller audience.
            measure_command(*tiny, folder / str(sizes[0]), *common)
        for what, command in setup.each(list(commands.items()), "timing"):
            for size in sizes:
                cost = measure_command(*command, folder / str(size), *common)
                rows.append({"what": what, "clones": size, **cost._asdict()})
    pairs = zip(rows[::2], rows[1::2], strict=True)
    summary = {f"{few['what']}: times as long": many["seconds"] / few["seconds"] for few, many in pairs}
    return Result(rows, summary | {f"most {key}": max(row[key] for row in rows) for key in ("seconds", "megabytes")})
