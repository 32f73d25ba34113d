"""Commands for therapists."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bclone.cli.options import Hold, Json, Lean, LevelName, Reach, Repeats, RestEvery, Seed, Share, Train, prescribed
from bclone.cli.output import print_json, say


def studio(
    workspace: Annotated[Path | None, Option(help="The folder of players; by default ~/bclone-workspace.")] = None,
    port: Annotated[int | None, Option(min=0, max=65534, help="By default 8750, or a free one.")] = None,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    tablet: Annotated[bool, Option("--tablet", help="Also listen on the local network, over HTTPS.")] = False,
    address: Annotated[str | None, Option(help="This computer's address for --tablet, if it has several.")] = None,
    shortcut: Annotated[bool, Option("--shortcut", help="Put a shortcut on the desktop, and do not start.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Open the studio in the browser: record, fit, read and follow progress."""
    folder = (workspace or Path.home() / "bclone-workspace").absolute()
    if shortcut:
        from bclone.studio.shortcut import install_shortcut

        options = [*["--tablet"] * tablet, *["--address", str(address)] * bool(address)]
        file = install_shortcut(["--workspace", str(folder), *["--port", str(port)] * bool(port), *options])
        return print_json({"file": file}) if as_json else say(f"Wrote {file}.\n\nNext, double-click it.")
    from bclone.studio.launch import Links, serve

    def announce(links: Links) -> None:
        if as_json:
            return print_json({"url": links.local, "tablet_url": links.tablet, "workspace": folder})
        say(f"The studio keeps its data in {folder}. Ctrl-C stops it. It is open at:\n  {links.local}")
        return say(f"On a tablet in the same network:\n  {links.tablet}") if links.tablet else None

    return serve(folder, port, browser, tablet or bool(address), address, seed, announce)


def report(
    profiles: Annotated[list[Path], Argument(metavar="PROFILE...", help="One visit, or several of one player.")],
    out: Annotated[Path, Option(metavar="HTML", help="The page to write.")],
    traces: Annotated[list[Path] | None, Option(help="The recordings, unless they lie beside the profile.")] = None,
    level: LevelName = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Write one printable page about a visit, or about progress over several."""
    import bclone
    from bclone.traces.files import check_page_path, write_whole

    check_page_path(out)
    write_whole(out, bclone.report(profiles, traces or None, level=level))
    return (
        print_json({"file": out}) if as_json else say(f"Wrote {out}.\n\nNext, open it in a browser to read or print.")
    )


def coach(
    profile: Annotated[str, Argument(help="A profile file, an agent or a preset; or none, to begin without a clone.")],
    out: Annotated[Path, Option(metavar="LEVEL", help="The level to write: .toml, .json, or .tmx or .tmj.")],
    traces: Annotated[list[Path] | None, Argument(metavar="[TRACE...]", help="Today's runs, oldest first.")] = None,
    win_rate: Annotated[float, Option(help="The share of runs that the player should win.")] = 0.7,
    train: Train = None,
    lean: Lean = None,
    share: Share = None,
    reach: Reach = None,
    hold: Hold = None,
    repeats: Repeats = None,
    rest_every: RestEvery = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Write the next training level, given today's runs so far."""
    import bclone
    from bclone.games.balance.repetitions import movements_of

    found = bclone.coach(
        None if profile == "none" else profile,
        traces or (),
        win_rate=win_rate,
        train=train,
        rest_every=rest_every,
        seed=seed,
        **prescribed(lean, share, reach, hold, repeats),
    )
    file = bclone.export_level(found.level, out)
    if as_json:
        plain = {key: value for key, value in vars(found).items() if key != "level"}
        return print_json({"file": file} | plain | {"movement": found.movement and found.movement._asdict()})
    expected = "" if found.shortfall else f", with an expected win rate of {found.win_rate:.0%}"
    say(f"Wrote {file}: difficulty {found.difficulty} of 100{expected}.")
    for movement, count in movements_of(found.level).items():
        say(f"It takes {movement.times(count)}.")
    for note in filter(None, (found.eased, found.shortfall, found.rest and f"{found.rest} Offer a rest.")):
        say(note)
    return say("\nNext, have it played, and run this again with all of today's runs. Give each level a new file name.")
