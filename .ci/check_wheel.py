"""Fail if a wheel lacks a committed module or data file, or installs any name but bclone."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

folders = ["bclone", "controllers", "experiments", "physics", "traces"]
listing = ["git", "ls-tree", "-r", "--name-only", "HEAD", *folders]
tracked = subprocess.check_output(listing, cwd=Path(__file__).parent.parent, text=True).splitlines()
expected = {name if name.startswith("bclone/") else f"bclone/{name}" for name in tracked}
packed = {name for name in ZipFile(sys.argv[1]).namelist() if ".dist-info/" not in name}
if packed != expected:
    sys.exit(f"Missing from the wheel: {sorted(expected - packed)}\nUnexpected: {sorted(packed - expected)}")
print(f"The wheel holds all {len(packed)} files.")
