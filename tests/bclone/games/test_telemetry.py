"""A game's table, from a small game that shares no code with the product."""

import csv
import json
import math
from collections import deque
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.board.players import find_board_clones, in_their_game
from bclone.games.balance.game_physics import game_of_runs
from bclone.physics.balance.recordings import level_of
from bclone.research.batches import named_folders

MAPS = {
    "Map_1": "############ #S...#.....# #....#.....# #....#..#..# #.O.....#..# #.......#.G# ############",
    "Map_2": "################ #......#......G# #......#.......# #..#...#...##### #..#.......O...# #S.#...........# "
    "#..#......O....# ################",
}
#: In cells and seconds.
PULL, DRAG, RADIUS, BOUNCE, RATE, LIMIT = 12.0, 0.8, 0.25, 0.5, 30, 12


def way_of(grid):
    """The next cell towards the goal, from each."""
    goal = next((x, y) for y, row in enumerate(grid) for x, cell in enumerate(row) if cell == "G")
    onward, queue = {goal: goal}, deque([goal])
    while queue:
        x, y = here = queue.popleft()
        for there in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if there not in onward and grid[there[1]][there[0]] in ".S":
                onward[there] = here
                queue.append(there)
    return onward


def play(grid, pace, rng, lag=0.0):
    """Rows of time, x, y down from the top left corner, and the input; and the outcome."""
    onward = way_of(grid)
    at = next(np.array([x + 0.5, y + 0.5]) for y, row in enumerate(grid) for x, cell in enumerate(row) if cell == "S")
    velocity, wobble, tilt, rows = np.zeros(2), np.zeros(2), np.zeros(2), []
    for step in range(LIMIT * RATE + 1):
        under = grid[int(at[1])][int(at[0])]
        aim = np.add(onward.get((int(at[0]), int(at[1])), at), 0.5) - at
        wobble = 0.9 * wobble + rng.normal(0, 0.2, 2)
        stick = np.clip(0.25 * (pace * aim / np.hypot(*aim) - velocity) + wobble, -1, 1)
        rows.append((step / RATE, *at, *stick))
        if under in "GO":
            return rows, "Complete" if under == "G" else "dead"
        tilt += (stick - tilt) * (1 - math.exp(-1 / RATE / lag) if lag else 1)
        velocity += (PULL * tilt - DRAG * velocity) / RATE
        for axis in (0, 1):
            at[axis] += velocity[axis] / RATE
            edge = at + np.eye(2)[axis] * math.copysign(RADIUS, velocity[axis])
            if grid[int(edge[1])][int(edge[0])] == "#":
                at[axis] = int(edge[axis]) + (-RADIUS if velocity[axis] > 0 else 1 + RADIUS)
                velocity[axis] *= -BOUNCE
    return rows, "timeout"


def played(lag=0.0):
    rng = np.random.default_rng(3)
    return [
        (player, name, attempt, *play(grid.split(), pace, rng, lag))
        for player, pace in (("007", 4.0), ("7", 3.0), ("Max", 1.6))
        for name, grid in MAPS.items()
        for attempt in (1, 2, 3)
    ]


RUNS = played()
HEADER = ["user_id", "stage", "try", "time", "x", "y", "tilt_x", "tilt_y", "status"]


def table(runs=RUNS, move=lambda name, x, y: (x, y), steer=lambda x, y: (x, y)):
    return [
        [player, name.lower().replace("_", "-"), attempt, t, *move(name, x, y), *steer(a, b), outcome]
        for player, name, attempt, rows, outcome in runs
        for t, x, y, a, b in rows
    ]


def write(rows, header=HEADER, without=()):
    Path("maps").mkdir(exist_ok=True)
    for name, grid in MAPS.items():
        Path(f"maps/{name}.txt").write_text(grid.replace(" ", "\n"))
    with Path("log.csv").open("w", newline="") as file:
        kept = [place for place, title in enumerate(header) if title not in without]
        csv.writer(file).writerows([row[place] for place in kept] for row in (header, *rows))
    return "log.csv"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(runs, truth=RUNS, physics=True):
    """Each run has its labels and lies where it was played, and all have the game's physics."""
    assert len(runs) == len(truth)
    words = {"Complete": "won", "dead": "fell", "timeout": "timeout"}
    found = sorted(runs, key=lambda run: (run.meta["player"], run.meta["level"], run.meta.get("attempt", "")))
    for run, (player, name, _, rows, outcome) in zip(found, truth, strict=True):
        assert [run.meta[key] for key in ("player", "level", "outcome")] == [player, name, words[outcome]]
        level = level_of(run)
        cells = (run.stack("xy") * [1, -1] + level.half_size) / level.cell
        assert len(run) == pytest.approx(len(rows), abs=2)
        assert np.column_stack([run.t, cells]) == pytest.approx(np.array(rows)[: len(run), :3], abs=0.06)
    (game,) = {level_of(run).physics for run in runs}
    assert game.ball_radius == pytest.approx(RADIUS, abs=0.06)
    if physics:
        assert game.acceleration / game.cell == pytest.approx(PULL, rel=0.05)
        assert game.damping == pytest.approx(DRAG, abs=0.1)
        assert game.restitution == pytest.approx(BOUNCE, abs=0.15)


def test_one_table_becomes_a_folder_for_each_player(cli):
    printed = cli("import", write(table()), "--levels", "maps", "--out", "runs")
    assert "bclone fit-many runs --out clones" in printed.out
    assert "x,-y" in printed.out
    assert not printed.err
    folders = sorted(Path("runs").iterdir())
    assert [folder.name for folder in folders] == ["player-007", "player-7", "player-Max"]
    check(runs := bclone.load(folders))
    assert "fit-many" in cli("fit", "runs", "--out", "clone.json").err
    assert sorted(named_folders(["runs"]).values()) == folders
    # The quickest player never ran out of time, and their clone still knows the limit.
    game = game_of_runs(runs[:6])
    assert game["game_time_limit"] == LIMIT
    assert game["game_cell"] == level_of(runs[0]).cell


@pytest.mark.slow
def test_clones_take_the_game_to_another_map(cli):
    cli("import", write(table(RUNS[:12])), "--levels", "maps", "--out", "runs")
    printed = cli("fit-many", "runs", "--out", "clones", "--agent", "human", "--free", "speed", "--workers", 1)
    assert "bclone audience clones MAPS" in printed.out
    assert not printed.err
    Path("new.txt").write_text("######\n#S..G#\n######")
    level = in_their_game(find_board_clones("clones/player-7.json"), "new.txt")
    assert level.physics == level_of(bclone.load("runs/player-7")[0]).physics
    assert json.loads(Path("clones/player-7.json").read_text())["player"] == "7"


def test_an_odd_unit_swapped_axes_degrees_and_an_origin_for_each_map():
    origins = {"Map_1": (812.3, -40.7), "Map_2": (-5.5, 333.3)}
    rows = table(
        move=lambda name, x, y: (origins[name][0] - 0.737 * y, origins[name][1] + 0.737 * x),
        steer=lambda x, y: (-22 * x, 22 * y),
    )
    header = [*HEADER[:4], "pos_x", "pos_z", "roll", "pitch", "result"]
    check(bclone.load(write(rows, header), levels="maps"))


def test_a_shuffled_data_frame_with_the_outcome_in_the_last_row():
    pandas = pytest.importorskip("pandas")
    write([])
    frame = pandas.DataFrame(table(move=lambda _, x, y: (32 * x, 32 * y)), columns=["who", *HEADER[1:]])
    frame.loc[frame.duplicated(["who", "stage", "try"], keep="last"), "status"] = None
    check(bclone.load(frame.sample(frac=1, random_state=1), levels="maps", by="who"))


@pytest.mark.parametrize("runs_on", [False, True])
def test_runs_are_told_apart_without_attempts_or_tilt(runs_on):
    rows = table()
    for place, row in enumerate(rows):
        row[3] = place / RATE if runs_on else row[3]
    with pytest.warns(bclone.InputWarning, match="no tilt"):
        check(bclone.load(write(rows, without=("try", "tilt_x", "tilt_y")), levels="maps"), physics=False)


def test_a_board_that_lags_its_input():
    runs = played(lag=0.15)
    check(bclone.load(write(table(runs)), levels="maps"), runs)


def test_options_and_a_map_s_own_physics_win():
    log = write(table())
    grid = MAPS["Map_2"].replace(" ", "\n")
    Path("maps/Map_2.txt").write_text(f'grid = """\n{grid}\n"""\n[physics]\nrestitution = 0.3\n')
    runs = bclone.load(log, bclone.ImportSettings(scale=0.05), levels="maps")
    levels = {level.name: level for level in map(level_of, runs)}
    assert {level.cell for level in levels.values()} == {0.05}
    assert levels["Map_2"].physics.restitution == 0.3 < levels["Map_1"].physics.restitution
    with pytest.raises(bclone.InputError, match="leave out --axes"):
        bclone.load(log, bclone.ImportSettings(axes="-x,y"), levels="maps")


def test_what_is_unclear_is_asked_and_nothing_is_written(cli):
    rows = table(RUNS[:6])
    rows[-1][-1] = "zapped"
    command = "import", write(rows), "--levels", "maps", "--out", "runs"
    assert "--outcomes zapped=fell" in cli(*command).err
    Path("maps/Map_2.txt").unlink()
    assert "no map for 'map-2'" in cli(*command, "--outcomes", "zapped=fell").err
    assert not Path("runs").exists()


def test_a_second_import_never_doubles_a_run(cli):
    command = "import", write(table(RUNS[:9])), "--levels", "maps", "--out", "runs", "--json"
    files = cli(*command).json["files"]
    Path(files[-1]).unlink()
    assert cli(*command).json["files"] == files
    write(table(RUNS[:12]))
    assert "would count twice" in cli(*command[:-1]).err
    assert "sorted in another way" in cli(*command[:-1], "--by", "player,level").err
    write(table(RUNS[12:]))
    assert "sorted in another way" in cli(*command[:-1]).err
    assert sorted(Path("runs").rglob("*.csv")) == list(map(Path, files))


def test_maps_that_are_forgotten_or_in_the_table_s_place(cli):
    log = write([[*row, 0.5] for row in table(RUNS[:1])], [*HEADER[:5], "z", *HEADER[6:], "y"])
    assert "--levels" in cli("import", log, "--out", "runs").err
    assert "the table comes first" in cli("import", "maps", "--levels", log, "--out", "runs").err
    assert "this is a folder" in cli("preview", "hasty", "maps").err
    assert "No file or folder" in cli("audience", "hasty", "mapz").err


def test_folders_of_players_and_levels_have_the_same_names_under_a_wildcard(cli):
    cli("import", write(table(RUNS[:12:3])), "--levels", "maps", "--by", "player,level", "--out", "runs")
    assert len(named := named_folders(["runs"])) == 4
    assert named_folders(sorted(Path("runs").iterdir())) == named


def test_players_who_would_share_a_folder_are_named(cli):
    log = write(table([(name, *RUNS[0][1:]) for name in ("Al B", "al.b")]))
    assert "'Al B' and 'al.b'" in cli("import", log, "--out", "runs").err


def test_a_symmetric_map_is_asked_about():
    grid = ["#########", "#.......#", "#S.....G#", "#.......#", "#########"]
    rng = np.random.default_rng(1)
    log = write(table([("a", "hall", n, *play(grid, 3, rng)) for n in range(4)], lambda _, x, y: (x + 50, y + 9)))
    Path("maps/hall.txt").write_text("\n".join(grid))
    with pytest.raises(bclone.InputError, match="more than one way") as asked:
        bclone.load(log, levels="maps")
    assert {answer.options for answer in asked.value.question.answers} == {"--axes x,y", "--axes x,-y"}


def test_players_are_never_merged_silently(cli):
    log = write(table([run for run in RUNS if run[1] == "Map_1"]))
    assert {run.meta["player"] for run in bclone.load(log)} == {"007", "7", "Max"}
    assert "Max" in cli("inspect", log, "--level", "maps/Map_1.txt").out


def test_a_table_of_the_tracking_game(cli):
    (run,) = bclone.simulate(None, domain="tracking")
    names = ["t", "reference", "input", "position"]
    write([[who, *row] for row in run.stack(names).tolist() for who in "ab"], ["participant", *names])
    cli("import", "log.csv", "--out", "runs")
    (imported,) = bclone.load("runs/player-b")
    assert imported.meta == {"domain": "tracking", "player": "b"}
    assert imported.stack(names) == pytest.approx(run.stack(names))
