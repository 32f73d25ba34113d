"""Set bclone up in ./.venv, then run it. Needs only Python and pip.

python start.py demo     watch a clone; any other bclone command works too
python start.py test     run the quick tests; add `-m slow` for the others
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up() -> None:
    """Install once, and again when the package's definition changes or its folder moves."""
    stamp = ENVIRONMENT / "installed"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).digest()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing bclone into .venv. This happens once.", file=sys.stderr)
    # Some systems ship venv without its own copy of pip; the pip that is here can fill it.
    has_own_pip = (
        subprocess.call(
            [sys.executable, "-m", "ensurepip", "--version"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        == 0
    )
    venv.create(ENVIRONMENT, with_pip=has_own_pip, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip"] if has_own_pip else [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    # The newest release of a library may have no wheel for this machine, and few can compile it.
    install = "install", "--quiet", "--prefer-binary", "--editable", f"{ROOT}[test]"
    if subprocess.call([*pip, *install], stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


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
    set_up()
    if arguments[:1] == ["test"]:
        return run_tests(arguments[1:])
    return subprocess.call([str(PYTHON), "-P", "-m", "bclone", *(arguments or ["--help"])])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
