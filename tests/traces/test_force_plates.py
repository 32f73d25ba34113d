"""Each export is made here from one known path, as the person went: RIGHT and AHEAD, in mm."""

import json
import re
import shlex

import numpy as np
import pytest
from scipy.signal import butter, sosfiltfilt

import bclone
from bclone.traces.reader import read
from bclone.traces.reading.layouts import layouts
from bclone.traces.reading.questions import UnclearError

T = np.arange(600) / 50
RIGHT, AHEAD = 12 + 6 * np.sin(1.1 * T) + np.sin(5 * T), -20 + 9 * np.cos(0.7 * T)
PATH, ZERO, WEIGHT = np.column_stack([RIGHT, AHEAD]), 0 * T, 700 + 0 * T
# With a foot on each of two plates whose centres are 400 mm apart, 100 mm from the gap between them.
ON_THE_RIGHT = WEIGHT * (RIGHT + 100) / 200


def rows(*columns, between=","):
    return "".join(between.join(f"{value:.7f}" for value in row) + "\n" for row in zip(*columns, strict=True))


def z_down(force=WEIGHT, right=RIGHT, metre=1000):
    """Fx to Mz on a plate whose x points left."""
    return ZERO + 2, ZERO - 3, force, force * AHEAD / metre, force * right / metre, ZERO


def bioware(*plates):
    titles, units = "\tFz\tFz1\tFz2\tFz3\tFz4\tAx\tAy" * len(plates), "\tN\tN\tN\tN\tN\tm\tm" * len(plates)
    above = "".join(key + f"\t{value}" * 7 * len(plates) + "\n" for key, value in {"Device:": "A", "Rate:": 50}.items())
    columns = [each for force, x in plates for each in (force, *[force / 4] * 4, -x / 1000, AHEAD / 1000)]
    return f"BioWare Version 5.6.1.0 Export\n{above}abs time{titles}\ns{units}\n{rows(T, *columns, between=chr(9))}"


def vicon(*plates):
    devices = "".join(f",Plate #{n} - Force,,,Plate #{n} - CoP,," for n in range(1, len(plates) + 1))
    columns = [each for force, x, y in (*plates, (WEIGHT, ZERO, ZERO)) for each in (ZERO, ZERO, -force, x, y, ZERO)]
    return (
        "Events\n100\nSubject,Context,Name,Time (s)\nS,Left,Foot Strike,1.2\n\n"
        f"Devices\n50\n,{devices},Combined Force,,,Combined CoP,,,EMG - Voltage,\n"
        f"Frame,Sub Frame{',Fx,Fy,Fz,Cx,Cy,Cz' * (len(plates) + 1)},x\n,{',N,N,N,mm,mm,mm' * (len(plates) + 1)},V\n"
        + rows(7 + np.arange(600) // 2, np.arange(600) % 2, *columns, ZERO)
        + "\nTrajectories\n25\n,,S:M1,,\nFrame,Sub Frame,X,Y,Z\n,,mm,mm,mm\n1,0,1,2,3\n2,0,1,2,3\n"
    )


def opensim(*plates, names=("ground_force_", "1_ground_force_")):
    titles = [
        name + end for name, _ in zip(names, plates, strict=False) for end in ("vx", "vy", "vz", "px", "py", "pz")
    ]
    columns = [each for force, x in plates for each in (ZERO, force, ZERO, AHEAD / 1000, ZERO, x / 1000)]
    return "walk\nnRows=600\nendheader\n" + "\t".join(["time", *titles]) + "\n" + rows(T, *columns, between="\t ")


def qualisys(force=WEIGHT, right=RIGHT, centre=0, local=False, titles=True, clock=True):
    """A plate whose z points down, `centre` mm along the laboratory's x. The moments are about a point far away."""
    corners = {"POSX_POSY": (-200, 300), "NEGX_POSY": (200, 300), "NEGX_NEGY": (200, -300), "POSX_NEGY": (-200, -300)}
    axes = "local (force plate)" if local else "world (lab)"
    text = "NO_OF_SAMPLES\t600\nFREQUENCY\t50\nTIME_STAMP\t2020-01-01, 10:00:00.000\t100.0\nFIRST_SAMPLE\t1\n"
    text += f"DESCRIPTION\tForce data in {axes} coordinates\nDATA_INCLUDED\tForce\nFORCE_PLATE_TYPE\tBertec\n"
    for name, (x, y) in corners.items():
        text += "".join(f"FORCE_PLATE_CORNER_{name}_{a}\t{v}\n" for a, v in zip("XYZ", (x + centre, y, 0), strict=True))
    names = "\t".join(f"{quantity}_{axis}" for quantity in ("Force", "Moment", "COP") for axis in "XYZ")
    text += ("SAMPLE\tTIME\t" * clock + names + "\n") * titles
    values = ZERO, ZERO, force if local else -force, force, force, ZERO, centre - right if local else right, AHEAD, ZERO
    return text + rows(*[T * 50 + 1, T] * clock, *values, between="\t").replace("\n", "\t\n")


def with_path(path, t=T):
    return "time,COPx (mm),COPy (mm)\n" + rows(t, *path.T).replace("nan", "")


EXPORTS = {
    "Kistler BioWare": bioware((WEIGHT, RIGHT)),
    "Vicon Nexus": vicon((ZERO, ZERO + 200, ZERO + 750), (WEIGHT, RIGHT, AHEAD)),
    "OpenSim": opensim((WEIGHT, RIGHT), (ZERO, ZERO + 9e5)),
    "zebris": '"type","name","time_units","frequency","units"\n"signal_2d","COP","s",50,"cm"\n\n"time","x","y"\n'
    + rows(T, RIGHT / 10, AHEAD / 10),
    "Qualisys": qualisys(),
    "Qualisys in the plate's axes": qualisys(local=True, titles=False, clock=False),
    "AMTI NetForce": "\n" + rows(*z_down(), between=", "),
    "Bertec": "Time,Sync,Aux,Fx,Fy,Fz,Mx,My,Mz,CoPx,CoPy\n"
    + rows(T, ZERO, ZERO, *z_down(), -RIGHT / 1000, AHEAD / 1000),
    "OptiTrack Motive": "Device Name,AMTI\nCoordinate Space,Local,\n\nMocapFrame, MocapTime, Fx, Fy, Fz, Mx, My, Mz\n"
    + rows(T * 50, T, *z_down()),
    # The second plate is empty and was not zeroed.
    "Numbered force-plate channels": "Time,Force.Fz1,Moment.Mx1,Moment.My1,Force.Fz2,Moment.Mx2,Moment.My2\n"
    + rows(T, -WEIGHT, -700 * AHEAD, 700 * RIGHT, ZERO - 62, ZERO + 90, 100 + np.sin(40 * T)),
}
SAVED = {
    "as exported": lambda text: text,
    "on Windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "with decimal commas": lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", re.sub("[,\t] ?", ";", text)),
    "padded by a spreadsheet": lambda text: re.sub("\t ?", ",", text).replace("\n", ",,,\n"),
    "in capitals": str.upper,
}
TWO_FEET = {
    "vicon": (vicon((WEIGHT - ON_THE_RIGHT, ZERO - 100, AHEAD), (ON_THE_RIGHT, ZERO + 100, AHEAD)), {}),
    "opensim": (opensim((WEIGHT - ON_THE_RIGHT, ZERO - 100), (ON_THE_RIGHT, ZERO + 100)), {}),
    "opensim with one name": (
        opensim((WEIGHT - ON_THE_RIGHT, ZERO - 100), (ON_THE_RIGHT, ZERO + 100), names=["ground_force_"] * 2),
        {},
    ),
    "bioware": (bioware((WEIGHT - ON_THE_RIGHT, ZERO + 100), (ON_THE_RIGHT, ZERO - 100)), {"plate_spacing": 400}),
    "amti": (
        rows(*z_down(ON_THE_RIGHT, ZERO - 100), *z_down(WEIGHT - ON_THE_RIGHT, ZERO + 100)),
        {"plate_spacing": -400, "rate": 50},
    ),
}


def path_of(found):
    (trace,) = found.recordings
    return trace.stack(["cop_x_mm", "cop_y_mm"])


def test_every_layout_has_an_export_here():
    assert {layout.name for layout in layouts()} == set(EXPORTS)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("maker", EXPORTS)
def test_an_export_gives_the_persons_path_and_says_what_it_assumed(reading, maker, saved):
    found = reading(SAVED[saved](EXPORTS[maker]), rate=50 if maker.startswith("AMTI") else None)
    assert found.how["layout"] == maker
    assert path_of(found) == pytest.approx(PATH, abs=1e-3)
    assert found.recordings[0].t == pytest.approx(T)
    assert any("left and right are assumed" in warning and "--axes" in warning for warning in found.warnings)


def test_each_answer_about_facing_turns_the_path_without_mirroring_it(reading):
    (question,) = reading(EXPORTS["OpenSim"]).questions
    turned = [reading(EXPORTS["OpenSim"], **answer.settings) for answer in question.answers]
    assert [path_of(each)[0] for each in turned] == pytest.approx(
        np.array([[12, -11], [-12, 11], [11, 12], [-11, -12]])
    )
    assert not any(each.questions for each in turned)


def test_columns_that_were_moved_from_under_their_devices_are_not_taken_for_those(reading):
    lines = vicon((WEIGHT, RIGHT, AHEAD), (ZERO, ZERO, ZERO)).splitlines()
    moved = [",".join(["", "", "", *line.split(",")[:14]]) for line in lines[8:610]]
    assert path_of(reading("\n".join(lines[:8] + moved))) == pytest.approx(PATH)


def test_rows_that_were_deleted_from_a_table_of_frames_are_a_gap(reading):
    lines = EXPORTS["Vicon Nexus"].splitlines()
    assert [each.t[0] for each in reading("\n".join(lines[:210] + lines[310:])).recordings] == [0, 6]


@pytest.mark.parametrize("maker", TWO_FEET)
def test_a_foot_on_each_plate_is_one_person_unless_plates_are_chosen(reading, maker):
    content, options = TWO_FEET[maker]
    assert path_of(reading(content, **options)) == pytest.approx(PATH, abs=1e-3)
    apart = reading(content, plate="each", **options)
    assert [each.meta["plate"] for each in apart.recordings] == ["1", "2"]
    assert path_of(reading(content, plate=2, **options))[:, 0] == pytest.approx(apart.recordings[1]["cop_x_mm"])
    assert path_of(reading(content, plate="combined", **options)) == pytest.approx(PATH, abs=1e-3)


def test_plates_that_may_lie_anywhere_stay_apart_with_a_warning(reading):
    apart = reading(TWO_FEET["bioware"][0])
    assert len(apart.recordings) == 2
    assert any("one foot" in warning and "--plate combined" in warning for warning in apart.warnings)


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("titles", [False, True])
@pytest.mark.parametrize("clock", [False, True])
def test_qualisys_with_any_of_its_export_options(reading, local, titles, clock):
    text = qualisys(local=local, titles=titles, clock=clock)
    mismatched = text.replace("SAMPLE\tTIME\t", "") if clock else text.replace("Force_X", "SAMPLE\tTIME\tForce_X")
    for found in (reading(text), reading("FILE_VERSION\t2.0.0\n" + mismatched)):
        assert path_of(found) == pytest.approx(PATH)
        assert found.recordings[0].t == pytest.approx(T)
        assert (bclone.sway(found.recordings[0])["reach_left_mm"] is not None) == local


@pytest.mark.parametrize("local", [False, True])
def test_a_trial_in_a_file_for_each_plate(cli, tmp_path, local):
    feet = (WEIGHT - ON_THE_RIGHT, ZERO - 100, -200), (ON_THE_RIGHT, ZERO + 100, 200), (9 * NOISE[0], ZERO + 600, 600)
    for number, foot in enumerate(feet, 1):
        (tmp_path / f"stand_f_{number}.tsv").write_text(qualisys(*foot, local), encoding="utf-8")
    apart = cli("sway", tmp_path, "--json").json
    assert len(apart["recordings"]) == 2
    assert any("--plate combined" in warning for warning in apart["warnings"])
    (whole,) = cli("sway", tmp_path, "--plate", "combined", "--raw", "--json").json["recordings"]
    assert (whole["mean_x_mm"], whole["rms_x_mm"]) == pytest.approx((RIGHT.mean(), RIGHT.std()))
    (tmp_path / "stand_f_3.tsv").write_text(qualisys().replace("10:00", "11:00"), encoding="utf-8")
    assert "not of one trial" in cli("sway", "stand_f_1.tsv", "--plate", "combined").err


@pytest.mark.parametrize("offset", [0, 60])
@pytest.mark.parametrize("titles", ["Fz,Mx,My", "Fz,COPx (mm),COPy (mm)"])
def test_no_unit_is_guessed_so_that_noise_passes_for_a_person(reading, titles, offset):
    with pytest.raises(bclone.InputError, match="nobody"):
        reading(f"time,{titles}\n" + rows(T, offset + 11 * NOISE[0], *(5 + offset / 15) * NOISE[1:]))


def test_moments_that_make_no_sense_leave_the_files_own_centre_of_pressure(reading):
    content = "time,Fz,Mx,My,COPx,COPy\n" + rows(T, WEIGHT, 600 + AHEAD, 200 + RIGHT, RIGHT + 660, AHEAD + 840)
    with pytest.raises(UnclearError, match="--units cop=mm"):
        reading(content)
    assert bclone.sway(reading(content, units="cop=mm").recordings[0])["reach_right_mm"] is None


@pytest.mark.parametrize("maker", ["Vicon Nexus", "OpenSim", "zebris", "Qualisys"])
def test_a_laboratorys_origin_gives_no_lean(reading, maker):
    (trace,) = reading(EXPORTS[maker]).recordings
    assert [bclone.sway(trace)[name] for name in ("mean_x_mm", "mean_y_mm", "reach_back_mm")] == [None] * 3
    assert bclone.sway(trace, raw=True)["mean_x_mm"] == pytest.approx(RIGHT.mean())


@pytest.mark.parametrize("depth", ["-0.0400", "1.5748", "40.0", "in the file's own centre of pressure"])
def test_the_sensors_depth_is_used_where_the_file_gives_it(reading, depth):
    fx, fy, own = 9 * np.sin(5 * T), 7 * np.cos(3 * T), depth.startswith("in")
    forces = fx, fy, WEIGHT, 0.7 * AHEAD + 0.04 * fy, 0.7 * RIGHT - 0.04 * fx
    head = f"Coordinate Space,Local\nOffset_Z,{0 if own else depth}\nMocapTime,Fx,Fy,Fz,Mx,My{',Cx,Cy' * own}\n"
    found = reading(head + rows(T, *forces, *[-RIGHT / 1000, AHEAD / 1000] * own))
    assert path_of(found) == pytest.approx(PATH, abs=1e-3)


@pytest.mark.parametrize("maker", ["Kistler BioWare", "OpenSim", "Bertec", "Qualisys"])
def test_milliseconds_are_noticed_where_a_maker_writes_seconds(reading, maker):
    time = r"(?m)^(\d+\.\d+\t)(\d+\.\d+)" if maker == "Qualisys" else r"(?m)^()(\d+\.\d+)"
    found = reading(re.sub(time, lambda match: f"{match[1]}{float(match[2]) * 1000:.0f}", EXPORTS[maker]))
    assert found.recordings[0].t == pytest.approx(T)
    assert any("only make sense in ms" in warning for warning in found.warnings)


@pytest.mark.parametrize(
    "content", [EXPORTS["OpenSim"], qualisys(), "Samples (#):\t600\n" + with_path(PATH)], ids=["mot", "tsv", "plain"]
)
def test_a_header_that_promises_more_samples_is_noticed(reading, content):
    assert not any("promises" in warning for warning in reading(content).warnings)
    cut = reading("\n".join(content.splitlines()[:-200]))
    assert any("promises 600 samples, and there are 400" in warning for warning in cut.warnings)


@pytest.mark.parametrize(("newtons", "lean"), [(700, 68), (175, -12)], ids=["on one foot", "a small child"])
def test_a_light_foot_counts_and_a_plate_that_was_not_zeroed_does_not(reading, newtons, lean):
    right = newtons * (RIGHT + lean + 100) / 200
    feet = (newtons - right, ZERO - 100, AHEAD), (right, ZERO + 100, AHEAD)
    found = reading(vicon(*feet, (110 + NOISE[0], 900 + NOISE[1], NOISE[2])), plate="combined")
    assert path_of(found) == pytest.approx(PATH + np.array([lean, 0]), abs=1e-3)
    assert any(re.match(r"Plate 3 shows a steady 11 kg.*--plate 1\+2\+3", warning) for warning in found.warnings)


def test_the_spacing_counts_a_plate_between_those_in_use(reading):
    content = bioware((WEIGHT - ON_THE_RIGHT, ZERO + 100), (ZERO, ZERO), (ON_THE_RIGHT, ZERO - 100))
    assert path_of(reading(content, plate="1+3", plate_spacing=200)) == pytest.approx(PATH, abs=1e-3)


def test_titles_that_pandas_has_numbered_are_further_plates(reading):
    assert len(reading("t,Fz,Mx,My,Fz.1,Mx.1,My.1\n" + rows(T, *z_down()[2:5] * 2)).recordings) == 2


def test_pounds_are_told_from_newtons_near_the_centre_too(reading):
    found = reading(
        rows(*z_down(ZERO + 230, RIGHT - 12, 25.4)[:3], 230 * (AHEAD + 20) / 25.4, 230 * (RIGHT - 12) / 25.4, ZERO),
        rate=50,
    )
    assert path_of(found) == pytest.approx(PATH - [12, -20], abs=1e-3)


def test_naming_a_plates_columns_chooses_it(reading):
    (trace,) = reading(TWO_FEET["vicon"][0], columns="cop_x=12,cop_y=13").recordings
    assert trace["load_kg"] * 9.80665 == pytest.approx(ON_THE_RIGHT)


NOISE = np.random.default_rng(0).normal(size=(3, 600))
TREMOR = 3 * np.sin(2 * np.pi * 15 * T) * (abs(T - 6) < 3)
EMPTY = {
    "zeros": 0.0,
    "gaps": np.nan,
    "a code": -9999.0,
    "parked": [200, 300],
    "parked close by": [12, -20],
    "parked, in its last digits": [200, 300] + NOISE[:2].T / 1000,
    "faint noise": 4 * NOISE[:2].T,
    "filtered noise": 60 * sosfiltfilt(butter(4, 8, fs=50, output="sos"), NOISE[:2]).T,
    "a moment over no force": 100 * (NOISE[:2] / NOISE[2]).T,
}


@pytest.mark.parametrize("shown", EMPTY)
def test_an_empty_plate_is_never_sway(reading, shown):
    standing = ((T >= 2) & (T < 5)) | ((T >= 7) & (T < 10))
    found = reading(with_path(np.where(standing[:, None], PATH, EMPTY[shown])))
    assert np.concatenate([each.t for each in found.recordings]) == pytest.approx(T[standing])
    assert len(found.recordings) == 2


@pytest.mark.parametrize("shown", [name for name in EMPTY if name != "faint noise"])
def test_a_plate_that_is_empty_throughout_is_refused(reading, shown):
    with pytest.raises(bclone.InputError, match=r"nobody|empty|no rows of numbers"):
        reading(with_path(0 * PATH + EMPTY[shown]))


@pytest.mark.parametrize("path", [3 * NOISE[:2].T, np.repeat([[0.0, 1], [60, 1], [0, 40]], 200, axis=0)])
def test_what_cannot_be_told_is_said(reading, path):
    assert any("cannot be told" in warning for warning in reading(with_path(path)).warnings)


@pytest.mark.parametrize(
    "path", [PATH.round(), PATH[::4].repeat(4, axis=0), PATH + NOISE[:2].T / 2, PATH[::-1] * 9, PATH + TREMOR[:, None]]
)
def test_a_coarse_slow_noisy_lively_or_trembling_path_is_kept_whole(reading, path):
    assert path_of(reading(with_path(path))) == pytest.approx(path)


def test_a_long_wait_before_anybody_steps_on(reading):
    path = np.vstack([np.full((5000, 2), np.nan), PATH])
    assert path_of(reading(with_path(path, np.arange(5600) / 50))) == pytest.approx(PATH)


def test_a_plate_that_was_not_zeroed_is_empty_beside_a_person(reading):
    found = reading("time,COPx (mm),COPy (mm),Fz (N)\n" + rows(T, RIGHT, AHEAD, np.where(T < 9, 130, 830)))
    assert path_of(found) == pytest.approx(PATH[T >= 9])


def test_a_weight_that_was_typed_in_shows_nobody(reading):
    content = "time,COPx (mm),COPy (mm),Weight (kg),Fz (N)\n" + rows(T, RIGHT, AHEAD, ZERO + 70, 700 * (T >= 9))
    assert path_of(reading(content)) == pytest.approx(PATH[T >= 9])


def test_a_childs_trial_stays_beside_an_adults(reading):
    content = "trial,time,COPx (mm),COPy (mm),Fz (N)\n" + rows(T >= 4, T, RIGHT, AHEAD, np.where(T < 4, 280, 700))
    assert [len(each) for each in reading(content).recordings] == [200, 400]


def test_an_empty_corner_is_named(reading):
    with pytest.raises(bclone.InputError, match="sensor 'BR' is empty"):
        reading("time,TL,TR,BL,BR\n" + rows(T, *[ZERO + 17] * 3).replace("\n", ",\n"))


@pytest.mark.parametrize("within", [0, 2e-5, 3e-4])
@pytest.mark.parametrize("sizes", [[25], [4], [60], [10, 45, 20, 25]])
def test_samples_that_arrive_in_bursts_get_their_times_back(reading, sizes, within):
    ends = np.cumsum(np.resize(sizes, 600)) - 1
    last = ends[np.searchsorted(ends, np.arange(600))]
    (trace,) = reading(with_path(PATH, last / 50 - (last - np.arange(600)) * within)).recordings
    assert trace.t == pytest.approx(T, abs=1e-4)


def test_a_burst_that_was_lost_is_a_gap_and_trials_are_no_bursts(reading):
    kept = (T < 5) | (T >= 6)
    found = reading(with_path(PATH[kept], (np.arange(600) // 50 + 0.98)[kept]))
    assert np.concatenate([each.t for each in found.recordings]) == pytest.approx(T[kept])
    for speed in (1, 20):
        assert [len(each) for each in reading(with_path(PATH, T / speed + 10 * (T // 2))).recordings] == [100] * 6


BOARD = rows(T, 17 + RIGHT / 9, ZERO + 18, 19 + AHEAD / 9, ZERO + 17)
UNCLEAR = {
    "no time": EXPORTS["AMTI NetForce"],
    "frames": with_path(PATH, np.arange(600)),
    "a clock that stands": with_path(PATH, ZERO),
    "microseconds": with_path(PATH, T * 1e6),
    "no unit": with_path(PATH).replace(" (mm)", ""),
    "a wrong unit": with_path(PATH).replace("(mm)", "(m)"),
    "two units": with_path(PATH).replace("x (mm)", "x (cm)"),
    "x and y": "time,x,y\n" + rows(T, RIGHT, AHEAD),
    "odd names": "time,sideways,along\n" + rows(T, RIGHT, AHEAD),
    "two candidates": "time,Cx (mm),Ax (mm),Cy (mm)\n" + rows(T, RIGHT, RIGHT, AHEAD),
    "no header": BOARD,
    "numbered sensors": "time,Sensor 1,Sensor 2,Sensor 3,Sensor 4\n" + BOARD,
    "grams": "time,TL,TR,BL,BR\n" + rows(T, *[17_000 + 50 * RIGHT, 18_000 + AHEAD] * 2),
    "wrong moments": "time,Fz,Mx (Nm),My (Nm)\n" + rows(T, WEIGHT, 700 * AHEAD, 700 * RIGHT),
    "commas": "COPx (mm)\tCOPy (mm)\n"
    + "".join(f"{5 + np.sin(t):.3f}\t{4 + np.cos(t):.3f}\n" for t in T).replace(".", ","),
    "a force in body weights": "time,COPx (mm),COPy (mm),Fz\n" + rows(T, RIGHT, AHEAD, ZERO + 1),
    "parked": with_path(0 * PATH + 5),
}
_SUGGESTED = re.compile(r'--[a-z-]+(?:[ =](?:"[^"]*"|[\w,=+-]+(?:\.\d+)?|[.,]))')


def follows_its_advice(cli, *command, depth=4):
    """Each suggested option is accepted. One of them, and maybe further ones, leads to a result."""
    done = cli(*command)
    assert done.code in (0, 2)
    assert "No such option" not in done.err
    suggestions = [] if done.code == 0 or not depth else _SUGGESTED.findall(done.err)
    results = [follows_its_advice(cli, *command, *shlex.split(each), depth=depth - 1) for each in suggestions]
    return done.code == 0 or any(results)


@pytest.mark.parametrize("case", UNCLEAR)
def test_the_advice_of_a_refusal_leads_to_a_result(cli, tmp_path, case):
    (tmp_path / "log.csv").write_text(UNCLEAR[case], encoding="utf-8")
    assert cli("sway", "log.csv").code == 2
    assert follows_its_advice(cli, "sway", "log.csv")


@pytest.mark.parametrize("case", UNCLEAR)
def test_every_answer_to_a_question_leads_on_to_a_result(tmp_path, case):
    (file := tmp_path / "log.csv").write_text(UNCLEAR[case], encoding="utf-8")
    waiting = [bclone.ImportSettings(columns="cop_x=2,cop_y=3" if case == "odd names" else None)]
    for settings in waiting:
        try:
            assert read(file, settings, for_sway=True).recordings
        except UnclearError as error:
            waiting += [settings.answered(answer.settings) for answer in error.question.answers]
        assert len(waiting) < 60
    assert len(waiting) > 1


@pytest.mark.parametrize("options", [("--plate", "3"), ("--plate", "combined"), ("--axes", "x,z")])
def test_the_advice_about_a_wrong_option_leads_to_a_result(cli, tmp_path, options):
    (tmp_path / "log.txt").write_text(TWO_FEET["bioware"][0], encoding="utf-8")
    assert cli("sway", "log.txt", *options).code == 2
    assert follows_its_advice(cli, "sway", "log.txt", *options)


@pytest.mark.parametrize("command", ["fit FILE --out clone.json", "evaluate cascade FILE", "compare FILE FILE"])
def test_a_command_that_lacks_an_option_gives_the_one_that_has_it(cli, tmp_path, scripted_run, command):
    text = "# level: maze-1\nx,y,tilt_x,tilt_y\n" + rows(*scripted_run.stack(["x", "y", "tilt_x", "tilt_y"]).T)
    (tmp_path / "my log.csv").write_text(text, encoding="utf-8")
    refused = cli(*(word.replace("FILE", "my log.csv") for word in command.split())).err
    assert "--rate 100" in refused
    assert cli(*shlex.split(refused.splitlines()[-1])[1:], "--rate", 100).code == 0
    assert cli("compare", *["imported/run-001.csv"] * 2).code == 0


@pytest.mark.parametrize("content", [TWO_FEET["vicon"][0], vicon((WEIGHT, RIGHT + 2500, AHEAD)), EXPORTS["zebris"]])
def test_what_import_writes_reads_back_the_same_and_without_doubts(cli, tmp_path, content):
    (tmp_path / "log.csv").write_text(content, encoding="utf-8")
    assert cli("import", "log.csv", "--out", "runs", "--empty", "drop", "--save-settings", "lab.toml").code == 0
    before, after = (cli("sway", each, "--settings", "lab.toml", "--json").json for each in ("log.csv", "runs"))
    assert [row | {"file": 0, "recording": 0} for row in after["recordings"]] == [
        row | {"file": 0, "recording": 0} for row in before["recordings"]
    ]
    assert not after["warnings"]


def test_a_folder_gives_every_trial_once(cli, tmp_path):
    def files_read():
        return [row["file"] for row in cli("sway", tmp_path, "--json").json["recordings"]]

    (tmp_path / "stand.mot").write_text(EXPORTS["OpenSim"], encoding="utf-8")
    (tmp_path / "other.csv").write_text(with_path(PATH[::-1] * 1.2), encoding="utf-8")
    assert files_read() == ["other.csv", "stand.mot"]
    (tmp_path / "export.csv").write_text(with_path(PATH), encoding="utf-8")
    assert files_read() == ["export.csv", "other.csv"]
    (tmp_path / "export.csv").rename(tmp_path / "Stand.csv")
    assert files_read() == ["other.csv", "Stand.csv"]


@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
def test_only_a_damaged_c3d_file_that_has_no_export_stops_a_folder(tmp_path):
    header = b"\x02\x50".ljust(515, b"\0") + b"\x54"
    for name, export in (("a", "a.csv"), ("b", "b_forces.csv")):
        (tmp_path / f"{name}.c3d").write_bytes(header)
        (tmp_path / export).write_text(with_path(PATH), encoding="utf-8")
    with pytest.warns(bclone.InputWarning, match=r"Skipped .*b\.c3d.*damaged"):
        assert [each.source.path.name for each in bclone.load(tmp_path)] == ["a.csv", "b_forces.csv"]
    (tmp_path / "c.c3d").write_bytes(header)
    with pytest.raises(bclone.InputError, match=r"c\.c3d.*damaged.*--skip-bad"):
        bclone.load(tmp_path)


def test_a_trace_on_the_largest_level_reads_back(tmp_path):
    meta = {"level": "huge", "level_grid": "/".join(["." * 1024] * 1024)}
    (back,) = bclone.load(bclone.save(bclone.Trace(T, {"x": RIGHT, "y": AHEAD}, meta=meta), tmp_path))
    assert (dict(back.meta), back["x"].tolist()) == (meta, RIGHT.tolist())


def test_the_public_imitations_of_hard_files(data, cli):
    if not (folder := data.parent / "faults/files").is_dir():
        pytest.skip("the imitations do not lie beside the public data sets")
    assert "nobody" in cli("sway", folder / "qualisys_empty_plate.tsv").err
    for name in ("qualisys_lab_stand.tsv", "type1_no_analog_rate.c3d"):
        expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))[name]
        (found,) = cli("sway", folder / name, "--raw", "--json").json["recordings"]
        shared = found.keys() & expected.keys()
        assert len(shared) == 7
        assert {key: found[key] for key in shared} == pytest.approx({key: expected[key] for key in shared}, abs=1e-3)


def test_the_public_imitations_of_exports(data, cli):
    if not (folder := data.parent / "faults/exports").is_dir():
        pytest.skip("the imitations do not lie beside the public data sets")
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        (found,) = cli("sway", folder / name, "--raw", "--json", *expected.get("options", [])).json["recordings"]
        shared = found.keys() & expected.keys()
        assert len(shared) == 4
        assert {key: found[key] for key in shared} == pytest.approx({key: expected[key] for key in shared}, rel=0.01)
