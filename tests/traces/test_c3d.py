"""Files are packed here byte by byte, so that they can have what ezc3d will not write. ezc3d checks the plates."""

import struct

import numpy as np
import pytest

import bclone

T = np.arange(400) / 100
PATH = np.column_stack([12 + 6 * np.sin(1.1 * T), -20 + 9 * np.cos(2.7 * T)])
CENTRE = np.array([1500, 300])
# The plate's z points down, and its x to the left.
CORNERS = np.array([[[1200, 750, 0], [1800, 750, 0], [1800, -150, 0], [1200, -150, 0.0]]])
X, Y, FX, FY, FZ, DEPTH = -PATH[:, 0], PATH[:, 1], 9 * np.sin(5 * T), 7 * np.cos(3 * T), 700 + 0 * T, 40
MX, MY = FZ * Y + DEPTH * FY, -FZ * X - DEPTH * FX
SENSORS = [FZ / 4 + a * -MY / 840 + b * MX / 1400 for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
MATRIX = np.eye(6) * 2 + np.eye(6, k=1) / 10
CHANNELS = {
    1: [FX, FY, FZ, X, Y, 0 * T],
    2: [FX, FY, FZ, MX, MY, 0 * T],
    3: [FX / 2, FX / 2, FY / 2, FY / 2, *SENSORS],
    4: np.linalg.solve(MATRIX, [FX, FY, FZ, MX, MY, 0 * T]),
}
INTEL, DEC, MIPS = 84, 85, 86


def packed(kind=2, processor=INTEL, whole=False, channels=None, offset=7, **changes):
    """Two samples a frame, and one marker. A change such as `POINT_UNITS=None` leaves that parameter out."""
    order = ">" if processor == MIPS else "<"

    def encoded(values):
        if (values := np.asarray(values)).dtype.kind == "i":
            return values.astype(f"{order}i2").tobytes()
        if processor == DEC:
            return (4 * values).astype("<f4").ravel().view("<u2").reshape(-1, 2)[:, ::-1].tobytes()
        return values.astype(f"{order}f4").tobytes()

    channels = np.transpose(CHANNELS[kind] if channels is None else channels)
    frames, count = len(channels) // 2, channels.shape[1]
    scales = np.abs(channels).max(axis=0).clip(1) / 30_000
    groups = {
        "POINT": {"USED": 1, "SCALE": 1.0 if whole else -1.0, "RATE": 50.0, "FRAMES": frames, "UNITS": ["mm"]},
        "ANALOG": {"USED": count, "RATE": 100.0, "GEN_SCALE": 2.0, "SCALE": scales / 2, "OFFSET": [offset] * count},
        "FORCE_PLATFORM": {
            "USED": 1,
            "TYPE": [kind],
            "CORNERS": CORNERS,
            "ORIGIN": [[210.0 * (kind == 3), 350.0 * (kind == 3), -DEPTH]],
            "CHANNEL": [np.arange(count) + 1],
            "CAL_MATRIX": [MATRIX.T],
        },
    }
    block = bytes([1, 80, 3, processor])
    for number, (group, parameters) in enumerate(groups.items(), 1):
        block += struct.pack(f"{order}bb{len(group)}sHx", len(group), -number, group.encode(), 3)
        parameters |= {name[len(group) + 1 :]: value for name, value in changes.items() if name.startswith(group)}
        for name, value in ((name, np.array(value)) for name, value in parameters.items() if value is not None):
            if value.dtype.kind == "U":
                body = bytes([255, 2, 4, len(value)]) + "".join(each.ljust(4) for each in value).encode()
            else:
                body = bytes([2 if value.dtype.kind == "i" else 4, value.ndim, *value.shape[::-1]]) + encoded(value)
            block += struct.pack(f"{order}bb{len(name)}sH", len(name), number, name.encode(), len(body) + 3)
            block += body + b"\0"
    header = b"\2\x50" + encoded([1, 2 * count, 1, min(frames, 65_535), 0]) + encoded(groups["POINT"]["SCALE"])
    header += encoded([5, 2]) + encoded(50.0)
    cells = np.hstack([np.ones((frames, 4)), (channels / scales + offset).reshape(frames, -1)])
    content = (
        header.ljust(512, b"\0") + block.ljust(1536, b"\0") + encoded(cells.round().astype(int) if whole else cells)
    )
    return content + bytes(-len(content) % 512)


def path_of(found):
    (trace,) = found.recordings
    return trace.stack(["cop_x_mm", "cop_y_mm"]) - CENTRE


@pytest.mark.parametrize("kind", CHANNELS)
@pytest.mark.parametrize("processor", [INTEL, DEC, MIPS])
@pytest.mark.parametrize("whole", [False, True])
def test_every_type_of_plate_and_number_under_any_name(reading, kind, processor, whole):
    found = reading(packed(kind, processor, whole), "stand.bin")
    assert path_of(found) == pytest.approx(PATH, abs=0.02)
    assert found.recordings[0].t == pytest.approx(T)


@pytest.mark.parametrize("kind", CHANNELS)
def test_the_plates_are_those_that_ezc3d_computes(reading, kind):
    ezc3d = pytest.importorskip("ezc3d")
    terms = [[[3e-15, -2e-10, -3e-7, -5e-11, 5e-6, -0.04], [3e-15, -1e-10, -2e-6, -1e-10, 5e-6, 0.07]]]
    found = reading(packed(kind, FORCE_PLATFORM_FPCOPPOLY=terms), "stand.c3d")
    (plate,) = ezc3d.c3d(str(found.path), extract_forceplat_data=True)["data"]["platform"]
    assert path_of(found) + CENTRE == pytest.approx(plate["center_of_pressure"][:2].T, abs=1e-4)


IN_METRES = {"FORCE_PLATFORM_CORNERS": CORNERS / 1000, "FORCE_PLATFORM_ORIGIN": [[0, 0, -DEPTH / 1000]]}
NEWTON_METRES = np.array(CHANNELS[2]) / np.array([[1], [1], [1], [1000], [1000], [1000]])
ODD = {
    "no analog rate": {"kind": 1, "ANALOG_RATE": None},
    "no rate but the header's": {"ANALOG_RATE": None, "POINT_RATE": None},
    "a negative offset": {"offset": -700},
    "unsigned channels": {"offset": 32_768, "whole": True},
    "no unit": {"kind": 3, "POINT_UNITS": None},
    "a unit that no plate suits": {"kind": 3, "POINT_UNITS": ["m"]},
    "metres, unsaid": {"POINT_UNITS": None, "channels": NEWTON_METRES, **IN_METRES},
    "moments in N·m": {"channels": NEWTON_METRES, "ANALOG_UNITS": ["N"] * 3 + ["Nm"] * 3},
    "moments that only say so": {"ANALOG_UNITS": ["N"] * 3 + ["Nm"] * 3},
    "positions in mm beside metres": {"kind": 1, "POINT_UNITS": ["m"], "ANALOG_UNITS": ["mm"] * 6, **IN_METRES},
}


@pytest.mark.parametrize("case", ODD)
def test_what_real_files_leave_out_or_mix(reading, case):
    found = reading(packed(**ODD[case]), "stand.c3d")
    assert path_of(found) == pytest.approx(PATH, abs=0.02)
    assert found.recordings[0].t == pytest.approx(T)


@pytest.mark.parametrize("last", [65_535, 70_000 - 65_536])
def test_more_frames_than_the_header_can_count(reading, last):
    content = packed(channels=np.tile(CHANNELS[2], 350))
    assert len(path_of(reading(content[:8] + struct.pack("<H", last) + content[10:], "long.c3d"))) == 140_000


def test_a_damaged_file_is_refused(reading):
    whole = packed()
    damages = {
        "cut off": whole[: len(whole) // 2],
        "no C3D file": b"time,x,y\n",
        "damaged": whole[:516] + b"\t" * 500 + whole[1016:],
        "type 6": packed(FORCE_PLATFORM_TYPE=[6]),
        "no force plate": packed(FORCE_PLATFORM_USED=0),
        "where its force plates lie": packed(FORCE_PLATFORM_CORNERS=0 * CORNERS),
    }
    for cause, content in damages.items():
        with pytest.raises(bclone.InputError, match=cause):
            reading(content, "stand.c3d")


def test_no_wrong_byte_gives_a_raw_error(reading):
    whole, rng, refused = packed(4), np.random.default_rng(1), 0
    for at in [*range(24), *range(512, 1100, 3)]:
        try:
            reading(whole[:at] + rng.bytes(1) + whole[at + 1 :], "stand.c3d")
        except bclone.InputError:
            refused += 1
    assert refused > 20


def test_a_real_file_gives_what_ezc3d_computes(data):
    ezc3d = pytest.importorskip("ezc3d")
    file = data / "boards/bmc/Gait.c3d"
    plates = ezc3d.c3d(str(file), extract_forceplat_data=True)["data"]["platform"]
    for trace, plate in zip(bclone.inspect(file).recordings, plates, strict=True):
        samples = np.round(trace.t * 1000).astype(int)
        assert len(samples) > 500
        expected = plate["center_of_pressure"][:2, samples].T
        assert trace.stack(["cop_x_mm", "cop_y_mm"]) == pytest.approx(expected, abs=1e-4)
