"""Follow the tutorials in scratch folders, with the bclone that is installed beside this Python.

A fenced block with no language holds commands, one a line. A block that begins with `# Save as NAME` is a file.
Give pages, such as tutorials/designer.md, to follow only those. They are whole fits, and too slow for the tests.
Once the code of a tutorial differs from the release's, the release's is followed too, since it must keep working.
"""

import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
RELEASE = ROOT / "tests/promises/release-240f011"


def run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert not done.returncode, f"{shlex.join(command)} exits with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def see_the_studio_answer(command: list[str], folder: Path) -> None:
    with subprocess.Popen([*command, "--no-browser", "--json"], cwd=folder, stdout=subprocess.PIPE) as studio:
        try:
            link = json.loads(studio.stdout.readline())["url"]
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            assert b"bclone" in browser.open(link, timeout=60).read()
            assert json.load(browser.open(link.partition("?")[0] + "api/players", timeout=60)) == []
        finally:
            studio.send_signal(signal.SIGINT)


def blocks_of(page: Path) -> list[tuple[str, str]]:
    """The language and the content of each fenced block, without those that only show output."""
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence" and token.info != "text"]


def follow(page: Path, folder: Path) -> tuple[Path, str]:
    """Gives the folder in which the reader ends, and all that was printed."""
    printed = ""
    for language, content in blocks_of(page):
        if file := re.match(r"# Save as (\S+)\n", content):
            (folder / file[1]).write_text(content, encoding="utf-8")
        elif not language and "pip install" not in content:  # The wheel stands in for installing.
            for line in filter(str.strip, content.splitlines()):
                match command := shlex.split(line, comments=True):
                    case ["cd", name]:
                        folder /= name
                    case ["bclone", "studio", *_]:
                        see_the_studio_answer(command, folder)
                    case _:
                        printed += run(command, folder)
    return folder, printed


def rows_of(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))


def therapist_measures_the_sample(folder: Path, printed: str) -> None:
    assert (folder / "practice/workspace.json").exists()
    sample = "examples/force-plate/simulated-stand.txt"
    kept = run(["bclone", "sway", sample, "--json"], folder)
    (stand,) = json.loads(kept)["recordings"]
    assert sorted(round(stand[f"rms_{axis}_mm"]) for axis in "xy") == [3, 5], stand
    run(["python", "examples/force-plate/make_export.py"], folder)
    assert run(["bclone", "sway", sample, "--json"], folder) == kept, "make_export.py no longer writes the sample"


def designer_reaches_the_engine(folder: Path, printed: str) -> None:
    assert "Shut out, with under 20%: hasty." in printed
    assert (folder / "easier.toml").exists()
    assert "series-3-of-3" in (folder / "game/bclone/bclone_clone.gd").read_text(encoding="utf-8")


def designer_ranks_the_maps(folder: Path, printed: str) -> None:
    rates = [float(row["win_rate"]) for row in rows_of(folder / "ranking.csv")]
    assert len(rates) == 17
    assert rates[0] < 0.3 < 0.9 < rates[-1], rates
    assert len(list(folder.glob("catalogue/*.tmj"))) >= 38
    assert "easier" in (folder / "game/bclone/bclone_clone.gd").read_text(encoding="utf-8")


def researcher_predicts_the_harder_trials(folder: Path, printed: str) -> None:
    unseen = [row for row in rows_of(folder / "success.csv") if row["fitted"] == "False" and row["observed"]]
    misses = [abs(float(row["observed"]) - float(row["predicted"])) for row in unseen]
    assert sum(misses) / len(misses) < 0.2, unseen
    assert (folder / "success.png").exists()


def researcher_finds_the_lag(folder: Path, printed: str) -> None:
    clone = json.loads((folder / "clone.json").read_text(encoding="utf-8"))
    assert abs(clone["params"]["lag"] - 0.3) < 0.02
    errors = {
        row["learner"]: float(row["median"])
        for row in rows_of(folder / "results/summary.csv")
        if row["measure"] == "unseen_error"
    }
    assert errors["with-lag"] < errors["without-lag"] / 2, errors
    assert (folder / "results/errors.pdf").exists()


def paper_finds_the_habit(folder: Path, printed: str) -> None:
    assert [row["parameter"] for row in rows_of(folder / "table.csv") if row["clear"] == "True"] == ["repeat"]
    assert (folder / "figure.pdf").exists()


def pendulum_recovers_the_return(folder: Path, printed: str) -> None:
    returns = {name: float(value) for name, value in map(str.split, printed.splitlines()[1:])}
    assert abs(returns["clone"] / returns["hidden"] - 1) <= 0.05, returns
    assert returns["default"] < 2 * returns["hidden"], returns


# Each page or script, the folder in which its reader begins, and what they were promised. The slowest come first.
TUTORIALS: dict[str, tuple[str, Callable[[Path, str], None]]] = {
    "tutorials/designer.md": (".", designer_ranks_the_maps),
    "tutorials/researcher.md": (".", researcher_predicts_the_harder_trials),
    "tutorials/therapist.md": (".", therapist_measures_the_sample),
    "pendulum.py": ("examples", pendulum_recovers_the_return),
}
RELEASED = {
    "paper.md": ("examples/paper", paper_finds_the_habit),
    **TUTORIALS,
    "tutorials/designer.md": (".", designer_reaches_the_engine),
    "tutorials/researcher.md": (".", researcher_finds_the_lag),
}


def code_of(name: str, edition: Path) -> list[object]:
    """All that a reader of this tutorial runs."""
    if name.endswith(".py"):
        return [(edition / "examples" / name).read_bytes()]
    return [*blocks_of(edition / "docs" / name)]


def check(name: str, edition: Path) -> None:
    start, promise = (TUTORIALS if edition == ROOT else RELEASED)[name]
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        # The release's copy of the examples has no data files, so it goes on top of today's.
        for source in (ROOT, edition):
            shutil.copytree(source / "examples", Path(scratch, "examples"), dirs_exist_ok=True)
        folder = Path(scratch, start)
        if name.endswith(".md"):
            promise(*follow(edition / "docs" / name, folder))
        else:
            promise(folder, run(["python", name], folder))
    label = name if edition == ROOT else f"{name} of the release"
    print(f"{label}: followed in {time.perf_counter() - began:.0f} s", flush=True)


os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
asked = sys.argv[1:] or list(RELEASED)
current = [name for name in asked if name in TUTORIALS]
changed = [name for name in asked if name not in current or code_of(name, RELEASE) != code_of(name, ROOT)]
with ThreadPoolExecutor(2) as pool:
    list(pool.map(check, changed + current, [RELEASE] * len(changed) + [ROOT] * len(current)))
