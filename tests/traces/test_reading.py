import contextlib
import datetime
import io
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import bclone
from bclone.traces.reader import read

CLEAN = (
    "# level: maze-1\nt,x,y,tilt_x,tilt_y\n0.0,-0.58,0.58,0.0,0.0\n0.1,-0.5,0.57,0.25,-0.125\n0.2,-0.4,0.58,0.3,0.1\n"
)
META, HEADER, *ROWS = CLEAN.splitlines()
NUMBERS = np.array([row.split(",") for row in ROWS], float)


def table(header=HEADER, rows=ROWS, above=META):
    return "\n".join([above, header, *rows]) + "\n"


def with_times(header, times):
    return table(header + HEADER[1:], [f"{time},{row.split(',', 1)[1]}" for time, row in zip(times, ROWS, strict=True)])


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


SAME = {
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows": ("# player: Zoë\n" + CLEAN).replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": table(rows=[",".join(f'"{c}"' for c in row.split(",")).replace(".", ",") for row in ROWS]),
    "spaces": CLEAN.replace(",", "   "),
    "bars": CLEAN.replace(",", " | "),
    "padded by a spreadsheet": each_line(lambda line: line + "," * (6 - line.count(","))) + ",,,,,,\n",
    "all quoted": each_line(lambda line: ",".join(f'"{cell}"' for cell in line.split(","))),
    "another separator in the header": table(rows=[row.replace(",", "; ") for row in ROWS]),
    "names as words": table("Time (s),Ball X [m],Ball Y [m],Tilt X,TILT Y"),
    "camel case": table("elapsedTime,posX,posY,tiltX,tiltY"),
    "a commented header": table("# " + HEADER),
    "reversed columns": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "an index and a note": table(f",{HEADER},note", [f"{n},{row},fine" for n, row in enumerate(ROWS)]),
    "a preamble": table(above=f"Export,2.0\nRate,10\n\n{META}\nsep=,"),
    "a row of units": table(HEADER + "\ns,m,m,,"),
    "empty rows and a repeated header": table(rows=[ROWS[0], "", ",,,,", HEADER, *ROWS[1:]]),
    "a summary": CLEAN + "Mean,-0.49,0.58,0.18,0\n",
    "row names from R": table(rows=[f"{n},{row}" for n, row in enumerate(ROWS, 1)]),
    "numbers in the preamble": table(above=f"Subject,12,70.5,175\n{META}"),
    "midnight": with_times("time", ("11:59:59.9 PM", "12:00:00.0 AM", "12:00:00:100 AM")),
    "a date, a time and spaces": with_times("time", (f"2026-03-01 10:00:00.{n}" for n in range(3))).replace(",", " "),
    "a footer": CLEAN + "End of export\n",
    "a typographic minus": table(rows=[row.replace("-", "−") for row in ROWS]),
    "last to first": table(rows=ROWS[::-1]),
    "milliseconds": with_times("time_ms", (0, 100, 200)),
    "milliseconds without a label": with_times("time", (0, 100, 200)),
    "seconds labelled ms": with_times("time (ms)", (0, 0.1, 0.2)),
    "epoch milliseconds": with_times("timestamp", (1700000000000, 1700000000100, 1700000000200)),
    "a clock": with_times("time", ("14:59:59.9", "15:00:00.0", "15:00:00.1")),
    "dates": with_times("timestamp", (f"2026-03-01T10:00:00.{n}00Z" for n in range(3))),
    "centimetres": table(
        "t,x (cm),y (cm),tilt_x,tilt_y", [",".join(map(str, r * [1, 100, 100, 1, 1])) for r in NUMBERS]
    ),
}


@pytest.mark.parametrize("variant", SAME)
def test_every_way_of_saving_gives_the_clean_result(reading, variant):
    (trace,) = reading(SAME[variant]).recordings
    assert trace.stack(HEADER.split(",")) == pytest.approx(NUMBERS, abs=1e-6)
    assert trace.meta["level"] == "maze-1"


def test_a_workbook_with_notes_on_its_first_sheet(tmp_path):
    book = Workbook()
    book.active.append(["Notes", "none"])
    sheet = book.create_sheet("Run")
    sheet.append(HEADER.split(","))
    for row in NUMBERS.tolist():
        sheet.append([datetime.datetime(2026, 3, 1, 9) + datetime.timedelta(seconds=row[0]), *row[1:]])
    book.save(tmp_path / "book.xlsx")
    found = read(tmp_path / "book.xlsx")
    assert found.recordings[0].stack(HEADER.split(",")) == pytest.approx(NUMBERS, abs=1e-6)
    assert "Notes" not in found.how["header"]


@pytest.mark.parametrize(
    ("content", "hint", "options"),
    [
        ("\n".join(ROWS), "no header.*--columns", {"columns": "t,x,y,tilt_x,tilt_y"}),
        (each_line(lambda line: line.split(",", 1)[-1]), "--rate", {"rate": 10}),
        (with_times("t", (0, 100_000, 200_000)), "--units t=us", {"units": "t=us"}),
        (table("t,pos_x,pos_y,tilt_x,tilt_y,ball_x", [row + ",9" for row in ROWS]), "both", {"columns": "x=pos_x"}),
        (
            table(rows=[",".join(map(str, row * [1, 1, 1, 12, 12])) for row in NUMBERS]),
            "--units tilt=deg",
            {"units": "tilt=deg", "max_tilt": 12},
        ),
    ],
)
def test_what_is_unclear_names_the_option_that_settles_it(reading, content, hint, options):
    with pytest.raises(bclone.InputError, match=hint):
        reading(content)
    assert reading(content, **options).recordings[0].stack(HEADER.split(",")) == pytest.approx(NUMBERS)


def test_a_comma_that_may_group_thousands_is_never_guessed(reading):
    content = "t\tx\ty\n0\t1,250\t2\n1\t1,500\t2\n"
    with pytest.raises(bclone.InputError, match="--decimal"):
        reading(content)
    assert [reading(content, decimal=mark).recordings[0]["x"][0] for mark in ",."] == [1.25, 1250]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0.15,about 3,0,0,0", "line 5: 'about 3' in column 'x'"),
        ("0,15,-0,45,0,57,0,0", "line 5: this row has 8 cells"),
    ],
)
def test_a_bad_cell_is_named_with_its_line(reading, row, message):
    with pytest.raises(bclone.InputError, match=message):
        reading(table(rows=[*ROWS[:2], row, ROWS[2]]))


@pytest.mark.parametrize("row", ["0.15,NaN,0,0,0", "0.15,,0,0,0", "#N/A,0,0,0,0", "0.15,inf,0,0,0", "0.15,0,0"])
def test_an_incomplete_row_is_left_out_with_a_warning(reading, row):
    found = reading(table(rows=[*ROWS[:2], row, ROWS[2]]))
    assert len(found.recordings[0]) == 3
    assert re.match(r"Left out 1 row .*\(line 5\)", found.warnings[0])


@pytest.mark.parametrize(
    ("times", "lengths", "warning"),
    [
        ([*range(20), *range(30)], [20, 30], None),
        ([*range(20), *range(100, 130)], [20, 30], "gap of 8.1 s"),
        ([0, 1, 1, 1, 4, 5, 6], [7], "repeat"),
        ([0, 1, 2, 4, 3, 5, 6], [7], "out of order"),
    ],
)
def test_restarts_gaps_bursts_and_late_rows(reading, times, lengths, warning):
    found = reading("t,x,y\n" + "".join(f"{time / 10},{n},0\n" for n, time in enumerate(times)))
    assert [len(trace) for trace in found.recordings] == lengths
    assert warning in found.warnings[0] if warning else not found.warnings


@pytest.mark.parametrize("labels", ["123", "ABA"])
def test_a_trial_column_splits_recordings(reading, labels):
    found = reading("trial,t,x,y\n" + "".join(f"{labels[n // 10]},{n / 10},0,0\n" for n in range(30)))
    assert [len(trace) for trace in found.recordings] == [10, 10, 10]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "t,y,x,tilt_x,tilt_y\n" + ROWS[0], "line 6: a header .* another order"),
        ("t,x,y\n0,0,1,25,2,5\n0,1,1,5,2,75\n", "decimal marks"),
        ("t;x;y\n0,0;0.600;0,5\n0,1;1.400;0,5\n", "'0.600'"),
        ("t,x,y\n" + "".join(f"{frame},0,0\n" for frame in range(50)), "--rate"),
        ("t,x,y,rot_x,rot_y,rot_w\n0,0,0,0,0,1\n0.1,0,0,0.1,0,0.99\n", "quaternion"),
        ("t,Fz,Mx (V),My (V)\n0,700,1,1\n0.1,700,1,2\n", "unit of 'Mx"),
        ("t,tl,tr,bl,br\n0,0,20,20,20\n0.1,0,21,20,20\n", "'tl' reads zero"),
    ],
)
def test_what_would_be_misread_is_refused(reading, content, cause):
    with pytest.raises(bclone.InputError, match=cause):
        reading(content)


def test_a_clock_of_whole_seconds(reading):
    found = reading("time,x,y\n" + "".join(f"10:00:0{n // 20},{n},0\n" for n in range(100)))
    assert found.recordings[0].t == pytest.approx(np.arange(100) / 20)


def test_a_fault_deep_in_a_long_file_keeps_its_line(reading):
    rows = [f"{n / 50},0.123456,0.654321" for n in range(60_000)]
    rows[50_000] = "1000.0,oops,0"
    with pytest.raises(bclone.InputError, match="line 50002"):
        reading("t,x,y\n" + "\n".join(rows))


def test_files_past_the_limits_are_refused(reading, tmp_path):
    with pytest.raises(bclone.InputError, match="2,000,000 rows"):
        reading(b"t,x,y\n" + b"0,0,0\n" * 2_100_000)
    with (tmp_path / "large.csv").open("wb") as stream:
        stream.truncate(200_000_001)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(201_000_000))
    for name in ("large.csv", "bomb.xlsx"):
        with pytest.raises(bclone.InputError, match="too large"):
            read(tmp_path / name)


def _board(header, row):
    return (header + "\n" + "".join(row.format(t=n / 25, a=20 + np.sin(n)) + "\n" for n in range(60))).encode()


def _workbook():

    book, stream = Workbook(), io.BytesIO()
    for row in [HEADER.split(","), *NUMBERS.tolist()]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


SAMPLES = [
    *(content if isinstance(content, bytes) else content.encode() for content in SAME.values()),
    *[_board("time;TL;TR;BL;BR;total;copx;copy", "{t};{a:.2f};20;18;19;77;0.1;{a:.1f}")] * 6,
    *[_board("Time[s]\tFz[N]\tMx[Nm]\tMy[Nm]", "{t}\t700\t{a:.3f}\t3")] * 4,
    *[_board("t,cop_x_mm,cop_y_mm", "{t},{a:.3f},3")] * 4,
    *[_board("t,px,py,pz,rot_x,rot_z", "{t},{a:.3f},1,3,359,{a:.1f}")] * 4,
    *[_workbook()] * 2,
]
JUNK = [
    b"",
    b"\n",
    b",",
    b";",
    b"\t",
    b'"',
    b"-",
    b"nan",
    b"1e999",
    b"1e300",
    b"0",
    b"#",
    b"\0",
    b"\xff",
    b":",
    b"(",
    b" ",
]


@st.composite
def damaged(draw):
    data = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 4))):
        at, lines = draw(st.integers(0, len(data))), data.split(b"\n")
        data = draw(
            st.sampled_from(
                [
                    data[:at],
                    data[at:],
                    data[:at] + draw(st.sampled_from(JUNK)) + data[at + draw(st.integers(0, 3)) :],
                    data.replace(data[at : at + 2] or b"0", draw(st.sampled_from(JUNK))),
                    b"\n".join(lines[:1] + draw(st.permutations(lines[1:]))),
                ]
            )
        )
    return data


@settings(max_examples=400)
@given(content=damaged(), axes=st.sampled_from([None, "x,z"]))
def test_a_damaged_file_gives_a_result_or_a_clean_error(tmp_path, content, axes):
    (tmp_path / "damaged").write_bytes(content)
    try:
        found = bclone.inspect(tmp_path / "damaged", bclone.ImportSettings(axes=axes, level="maze-1"))
    except bclone.InputError as error:
        message = str(error)
    else:
        with contextlib.suppress(bclone.InputError):
            assert all(value is None or np.isfinite(value) for value in bclone.sway(found.recordings[0]).values())
        return
    assert "damaged" in message
