"""The force plates of a C3D file, as a table.

ezc3d trusts the sizes that a file declares, and a damaged one can crash it or fill the memory. So it runs as a
helper process, which is this module's main part, and is watched.
"""

import struct
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from bclone.traces.errors import InputError, missing_library
from bclone.traces.reading.layouts import Layout
from bclone.traces.reading.table import Table
from bclone.traces.reading.units import any_unit

_LAYOUT = Layout("C3D", units={"t": "s", "load": "n"}, axes="x,y", laboratory=True)
_BLOCK, _SIGNATURE, _PROCESSORS, _BIG_ENDIAN = 512, 0x50, (84, 85, 86), 86
_FORCES_AND_MOMENTS = 2  # A type of plate.
_MOST_BYTES, _MOST_MEMORY = 60_000_000, 750_000_000
_SPARE_SECONDS, _SECONDS_A_BYTE = 10.0, 2e-6
_AGAIN = "Export it again, or export its force plates as text."
_TOO_LARGE = "Export a shorter span, or the force plates alone."


def is_c3d(data: bytes) -> bool:
    """The first byte points at the block of parameters, which names one of three kinds of processor."""
    at = (data[0] - 1) * _BLOCK + 3 if data else 0
    return len(data) > at > _BLOCK and data[1] == _SIGNATURE and data[at] in _PROCESSORS and b"\0\0" in data[:_BLOCK]


def read_c3d(data: bytes, path: Path) -> Table:
    if not is_c3d(data):
        raise InputError(f"this is no C3D file, or its start is damaged. {_AGAIN}", path)
    if len(data) > _MOST_BYTES:
        raise InputError(f"a C3D file may have {_MOST_BYTES:,} bytes, and this has {len(data):,}. {_TOO_LARGE}", path)
    _check_whole(data, path)
    if not find_spec("ezc3d"):
        raise missing_library("ezc3d", "c3d", path)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.c3d").write_bytes(data)
        _run_helper(folder, _SPARE_SECONDS + _SECONDS_A_BYTE * len(data), path)
        with np.load(Path(folder, "out.npz")) as found:
            titles, values = found["titles"].tolist(), found["values"]
    if len(titles) == 1:
        raise InputError("this C3D file has no force plate, so it has no centre of pressure.", path)
    return Table(path, [titles], values, np.arange(1, len(values) + 1), layout=_LAYOUT, place="sample")


def _check_whole(data: bytes, path: Path) -> None:
    """ezc3d reads a file that is cut off without a word."""
    order = ">" if data[(data[0] - 1) * _BLOCK + 3] == _BIG_ENDIAN else "<"
    points, analogs, first, last, _, _, _, start = struct.unpack_from(f"{order}8H", data, 2)
    # A negative scale stands for floats. Its sign is in the first byte, the fourth, or for DEC the second.
    floats = data[12 + {84: 3, 85: 1, 86: 0}[data[(data[0] - 1) * _BLOCK + 3]]] >= 0x80
    needed = (start - 1) * _BLOCK + (last - first + 1) * (4 * points + analogs) * (4 if floats else 2)
    if len(data) < needed:
        raise InputError(f"this C3D file is cut off: it has {len(data):,} of {needed:,} bytes. {_AGAIN}", path)


def _run_helper(folder: str, seconds: float, path: Path) -> None:
    command, nowhere, end = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL, time.monotonic() + seconds
    with psutil.Popen(command, cwd=folder, stdin=nowhere, stdout=nowhere, stderr=nowhere) as helper:
        try:
            while helper.poll() is None and time.monotonic() < end:
                with suppress(psutil.Error):
                    # On Windows, a virtual environment's Python is a launcher of the real one.
                    if sum(each.memory_info().rss for each in (helper, *helper.children())) > _MOST_MEMORY:
                        raise InputError(f"this C3D file is damaged, or too large to unpack. {_TOO_LARGE}", path)
                time.sleep(0.02)
        finally:
            with suppress(psutil.Error):
                for each in (*helper.children(), helper):
                    each.kill()
    if not Path(folder, "out.npz").exists():
        reason = Path(folder, "reason.txt")
        said = f" ezc3d says: {reason.read_text(encoding='utf-8')}." if reason.exists() else ""
        raise InputError(f"this C3D file is damaged, or its force plates are of an unknown type.{said} {_AGAIN}", path)


def _moments_to_millimetres(file: Any) -> bool:
    """ezc3d takes moments to be in the points' unit of length, whatever their own unit says."""
    parameters, analogs, changed = file["parameters"], file["data"]["analogs"][0], False
    units, plates = parameters["ANALOG"]["UNITS"]["value"], parameters["FORCE_PLATFORM"]
    for index, plate in enumerate(file["data"]["platform"]):
        if plate["unit_position"] != "mm" or plates["TYPE"]["value"][index] != _FORCES_AND_MOMENTS:
            continue
        _, _, force, *moments = (
            np.reshape(plates["CHANNEL"]["value"], (-1, len(plates["TYPE"]["value"])))[:6, index] - 1
        )
        labelled = all(each < len(units) and any_unit(units[each]) == "nm" for each in moments)
        if labelled and np.abs(analogs[moments]).max() < np.abs(analogs[force]).max():
            analogs[moments] *= 1000
            changed = True
    return changed


def _unpack() -> None:
    import ezc3d

    file = ezc3d.c3d("in.c3d", extract_forceplat_data=True)
    if _moments_to_millimetres(file):
        file.write("converted.c3d")
        file = ezc3d.c3d("converted.c3d", extract_forceplat_data=True)
    titles, columns, samples = ["time"], [], 0
    for plate in file["data"]["platform"]:
        titles += [f"F{axis} ({plate['unit_force']})" for axis in "xyz"]
        titles += [f"C{axis} ({plate['unit_position']})" for axis in "xyz"]
        columns += [*plate["force"], *plate["center_of_pressure"]]
        samples = len(columns[0])
    clock = file["header"]["analogs"]
    t = (clock["first_frame"] + np.arange(samples)) / clock["frame_rate"]
    np.savez("part.npz", titles=titles, values=np.column_stack([t, *columns]))
    Path("part.npz").rename("out.npz")


if __name__ == "__main__":
    try:
        _unpack()
    except Exception as error:
        Path("reason.txt").write_text(
            ascii(" ".join(str(error).split()).split(". ")[0][:150].rstrip("."))[1:-1], encoding="utf-8"
        )
