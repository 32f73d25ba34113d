"""Set bclone up in ./.venv, then run it. Needs only Python and pip.

python start.py demo     watch a clone; any other bclone command works too
python start.py test     run the quick tests; add `-m slow` for the others
"""

import hashlib
import os
import platform
import shlex
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    """Install once, and again when the package's definition changes, its folder moves, or the tests need more."""
    definition = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp, version = ENVIRONMENT / "installed", "python{}.{} ".format(*sys.version_info)
    installed = stamp.read_text("latin-1") if stamp.exists() else ""
    if definition + extras in installed:
        return
    if sys.platform == "darwin" and platform.machine() == "x86_64" and sys.version_info >= (3, 14):
        sys.exit("On an Intel Mac, bclone needs Python 3.11, 3.12 or 3.13, since numba has no wheel for a later one.")
    print(f"Installing bclone{extras} into .venv. This happens once.", file=sys.stderr)
    # Some systems ship venv without its own copy of pip; the pip that is here can fill it.
    has_own_pip = (
        subprocess.call(
            [sys.executable, "-m", "ensurepip", "--version"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        == 0
    )
    # What this script made with another Python cannot be added to.
    stale = installed.startswith("python") and not installed.startswith(version)
    venv.create(ENVIRONMENT, clear=stale, with_pip=has_own_pip, symlinks=os.name != "nt")
    stamp.write_text(version)
    pip = [str(PYTHON), "-m", "pip"] if has_own_pip else [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    # The newest release of a library may have no wheel for this machine, and few can compile it.
    install = "install", "--quiet", "--prefer-binary", "--editable", f"{ROOT}{extras}"
    if subprocess.call([*pip, *install], stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(version + definition + extras)


def run_tests(options: list[str]) -> int:
    # More workers than two cores, since two of them mostly wait for a browser.
    parallel = ["--numprocesses=4", "--dist=worksteal"]
    if not options or options[0] == "-m":
        options = [*parallel, *(options or ["-m", "not slow"])]
    # The tests start many processes. Each would compile the sources anew, and keep threads spinning for small matrices.
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.call([str(PYTHON), "-P", "-m", "pytest", *options], cwd=ROOT, env=settings)


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):
        sys.exit("bclone needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    set_up("[test]" if testing else "")
    # Ctrl+C reaches the command too, which needs time to save its work.
    signal.signal(signal.SIGINT, lambda *_: None)
    if testing:
        return run_tests(arguments[1:])
    # No `bclone` is on the path yet, so the suggested next commands go through this script too.
    settings = os.environ | {"BCLONE_COMMAND": shlex.join([sys.orig_argv[0], sys.argv[0]])}
    return subprocess.call([str(PYTHON), "-P", "-m", "bclone", *(arguments or ["--help"])], env=settings)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
