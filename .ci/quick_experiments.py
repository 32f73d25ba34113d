"""Run the quick form of every experiment, two at a time. Those on public data are skipped without it."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

BCLONE = [sys.executable, "-P", "-m", "bclone", "experiment"]


def passes(name: str) -> bool:
    began = time.perf_counter()
    done = subprocess.run([*BCLONE, name, "--quick"], capture_output=True, text=True, check=False)
    skipped = "needs the data set" in done.stderr
    print(
        f"{name}: {'skipped' if skipped else f'exit {done.returncode}'} after {time.perf_counter() - began:.0f} s",
        flush=True,
    )
    print(done.stderr if done.returncode else "", end="")
    return skipped or not done.returncode


with ThreadPoolExecutor(2) as pool:
    sys.exit(not all(list(pool.map(passes, json.loads(subprocess.check_output([*BCLONE, "--json"]))["experiments"]))))
