"""The programs that run embedded clones."""

import os
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

from bclone.experiments.catalogue import Result
from bclone.traces.errors import InputError

#: Each program, and the Debian package that brings it.
PACKAGES = {"mcs": "mono-mcs", "mono": "mono-mcs", "godot3-server": "godot3-server"}
#: The variable that holds the path of Godot 4, which then runs in place of Godot 3.
GODOT_4 = "BCLONE_GODOT"
_LONGEST_SECONDS = 600
# The scripts here are written for Godot 4.
_FOR_GODOT_3 = {
    "Node3D": "Spatial",
    "3D(": "(",
    "3D.new": ".new",
    "finished.connect(_on_finished)": 'connect("finished", self, "_on_finished")',
    "_physics_process": "_iteration",
    "deg_to_rad": "deg2rad",
    "ball.position": "ball.translation",
    "apply_central_force": "add_central_force",
    "shape.size =": "shape.extents = 0.5 *",
    "FileAccess.open(": "File.new()\n\tfile.open(",
    "FileAccess.": "File.",
    "JSON.parse_string": "parse_json",
    "JSON.stringify": "to_json",
}


def godot_language() -> str:
    return "gdscript" if os.environ.get(GODOT_4) else "gdscript3"


def _godot() -> list[str]:
    if not (given := os.environ.get(GODOT_4)):
        return ["godot3-server"]
    if not (program := shutil.which(given)):
        raise InputError(f"{GODOT_4} is '{given}', which is no program. Give the path of Godot 4.")
    return [str(Path(program).absolute()), "--headless"]


def missing() -> str:
    """Why nothing can be run here, or nothing."""
    needed = ("mcs", "mono", _godot()[0])
    lacking = dict.fromkeys(PACKAGES[program] for program in needed if not shutil.which(program))
    return f"Programs are missing. On Debian, run: apt install {' '.join(lacking)}" if lacking else ""


def skipped() -> Result:
    return Result([{"skipped": missing()}], {"skipped": True})


def copy_script(name: str, folder: Path) -> None:
    (folder / name).write_bytes((files(__package__) / name).read_bytes())


def run_csharp(folder: Path, *sources: str | Path) -> str:
    """Compile these files, with warnings as errors and with overflow checked, and run them in the folder."""
    _run(folder, "mcs", "-warnaserror", "-checked", "-langversion:6", "-out:program.exe", *sources)
    return _run(folder, "mono", "program.exe")


def run_godot(folder: Path, script: str | Path, rate: int = 60) -> str:
    """Run a script of this package, or any by its whole path, as a project's main loop with no waiting."""
    source = (Path(__file__).parent / script).read_text(encoding="utf-8")
    settings = f"config_version=5\n[physics]\ncommon/physics_ticks_per_second={rate}\n"
    if godot_language() == "gdscript3":
        settings = f"config_version=4\n[physics]\ncommon/physics_fps={rate}\n"
        for new, old in _FOR_GODOT_3.items():
            source = source.replace(new, old)
    (folder / "main.gd").write_text(source, encoding="utf-8")
    (folder / "project.godot").write_text(settings, encoding="utf-8")
    return _run(folder, *_godot(), "--path", ".", "--fixed-fps", str(rate), "--script", "main.gd")


def _run(folder: Path, *command: str | Path) -> str:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", timeout=_LONGEST_SECONDS, check=False
    )
    # Godot reports an error in a script, and goes on.
    if done.returncode or "SCRIPT ERROR" in done.stderr:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[:2000]}")
    return done.stdout
