import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gdtoolkit.parser import parser as godot_4

import bclone
from bclone.board.embedding.languages import GODOT_3
from bclone.experiments.embedding import parity, tools
from bclone.experiments.embedding.scene import Game, play_in_godot
from bclone.experiments.ramp_levels import RAMP_LEVELS
from bclone.games.balance.domain import Balance
from bclone.games.balance.repetitions import count_repetitions, movements_of
from bclone.games.balance.rollouts import play_fast
from bclone.physics.balance.board import DT, ball_at_start
from bclone.physics.balance.level import Physics
from bclone.physics.balance.level_files import format_level
from bclone.physics.balance.placement import at_ramps
from bclone.physics.balance.recordings import level_of

SUPPORT = Path(__file__).parent / "embedding"
HOSTILE = 'a"b\\u0022 */ """ \'{{ x }} %s\n# @export \u2028\x85\0 ,=1 Müller 🎱 \\'
#: The same, as a level or a clone shows it.
SHOWN = "".join(each if each.isprintable() else " " for each in HOSTILE)
FIELD = bclone.Level(("S...", "....", "....", "...G"), HOSTILE)

with_engines = pytest.mark.skipif(bool(tools.missing()), reason=tools.missing())


@pytest.fixture(scope="module")
def mixture():
    return parity.mixture(100)


@pytest.fixture(scope="module")
def oddly_named():
    return bclone.Profile(domain="balance", agent="human", params={}, player=HOSTILE)


@pytest.fixture(scope="module")
def cases(mixture):
    """One for each draw, on the flat and on ramps. A few cross walls, holes and a pocket, and leave the board."""
    pocket = bclone.Level(("S..#..", "...#..", ".O.###", "......", ".#..O.", ".....G"), "pocket", rim=True)
    found = parity.make_cases(mixture, [*map(bclone.load_level, parity.LEVELS), pocket], 40, 4.0, 100)
    for case in found[:9]:
        seconds, velocity = np.full(200, 1 / 60), 0.83 + 0.97j
        path = (-1.31 - 1.43j + velocity * seconds.cumsum()).astype(np.complex64).astype(complex)
        found.append(case._replace(level=pocket, seconds=seconds, positions=path, velocities=np.full(200, velocity)))
    found += parity.make_cases(mixture, RAMP_LEVELS, 40, 4.0, 101)
    return found, [parity.python_tilts(case) for case in found]


@with_engines
@pytest.mark.parametrize("language", ["csharp", tools.godot_language()])
def test_every_draw_of_every_model_tilts_as_python_does(mixture, cases, language, tmp_path):
    runs, wanted = cases
    assert {(run.player.agent.name, run.clock) for run in runs} == {
        (model, clock) for model in Balance().agents for clock in parity.CLOCKS
    }
    climbers = {(run.player.agent.name, run.level) for run in runs if at_ramps(run.positions, run.level).any()}
    assert len(climbers) == len(Balance().agents) * len(RAMP_LEVELS)
    assert np.median(np.abs(np.concatenate(wanted))) > 0.1
    for got, expected in zip(parity.embedded_tilts(mixture, runs, language, tmp_path), wanted, strict=True):
        np.testing.assert_allclose(got, expected, rtol=0, atol=parity.TOLERANCE)


def test_the_reference_is_what_simulate_plays(cases):
    for case in cases[0][:6]:
        run = play_fast(case.player.agent, case.player.params, case.level, ball_at_start(case.level, case.seed))
        steps = min(len(run.tilts) - 1, 100)
        own = case._replace(seconds=np.full(steps, DT), positions=run.positions, velocities=np.zeros(steps))
        np.testing.assert_allclose(parity.python_tilts(own), run.tilts[:steps], rtol=0, atol=1e-9)


def test_the_godot_4_form_parses_and_differs_only_by_the_listed_words(mixture, tmp_path):
    new, old = (
        [
            file.read_text("utf-8").partition("\n")[2]
            for file in bclone.embed(mixture, FIELD, language=name, out=tmp_path)
        ]
        for name in ("gdscript", "gdscript3")
    )
    for source in new:
        godot_4.parse(source)
    assert new[0] == old[0]
    assert all(words in "".join(new) for words in GODOT_3)
    assert not re.search(r"FileAccess|DirAccess|Time\.", "".join(old))


@with_engines
def test_the_unity_script_plays_and_logs_with_a_decimal_comma(oddly_named, tmp_path, cli):
    sources = [*bclone.embed(oddly_named, FIELD, name=HOSTILE, language="csharp", out=tmp_path), *SUPPORT.glob("*.cs")]
    assert "'victory" in tools.run_csharp(tmp_path, *sources)
    endings = [(run.meta["outcome"], run.meta["ending_given"]) for run in bclone.load(tmp_path / "mistyped")]
    assert endings == [("won", "Won"), ("stopped", "victory # level: x")]
    before = {file: file.read_bytes() for file in (tmp_path / "runs").iterdir()}
    tools.run_csharp(tmp_path, "-define:UNITY_6000_0_OR_NEWER", *sources)
    assert all(file.read_bytes() == content for file, content in before.items())
    runs = bclone.load(tmp_path / "runs")
    assert [run.meta["outcome"] for run in runs] == (["won"] * 4 + ["fell"]) * 2
    assert [run.meta["player"] for run in runs[3:5]] == ["simulated", "P1 # level: x =1"]
    assert level_of(runs[0]) == FIELD
    assert (tmp_path / "player.txt").read_text("utf-8") == SHOWN
    found = cli("calibrate", "runs", "--out", "level.toml", "--json").json
    assert (found["acceleration"], found["damping"]) == pytest.approx((1.5, 2.5), rel=0.05)


@with_engines
def test_godot_keeps_text_as_text_and_outlives_mistakes(oddly_named, tmp_path):
    bclone.embed(oddly_named, FIELD, name=HOSTILE, language=tools.godot_language(), out=tmp_path)
    found = json.loads(tools.run_godot(tmp_path, SUPPORT / "misuse.gd").strip().splitlines()[-1])
    assert found["player"] == found["level"] == SHOWN
    assert (found["unknown"], found["unbegun"], found["saved"][2]) == ([False, False, ""], 0, "")
    assert 0.05 < found["afterwards"] < 1
    (mistyped,) = bclone.load(tmp_path / "mistyped")
    assert (found["endings"], mistyped.meta["outcome"], level_of(mistyped)) == (["won", ""], "stopped", FIELD)
    first, _ = bclone.load(tmp_path / "runs")
    assert (len(first), level_of(first)) == (30, FIELD)
    assert (first.meta["player"], first.meta["outcome"]) == ("P1 # level: x =1", "stopped")


@with_engines
def test_logs_of_a_scaled_board_in_godot_need_no_options(tmp_path, cli):
    game, level = Game(), bclone.load_level("maze-6")
    play_in_godot("steady", level, game, 4, 100, tmp_path)
    run = bclone.load("runs")[0]
    assert complex(run["x"][0], run["y"][0]) == pytest.approx(level.centre(level.start), abs=1e-5)
    found = cli("calibrate", "runs", "--out", "level.toml", "--json")
    assert found.json["acceleration"] == pytest.approx(5 / 7 * 9.81 * np.sin(np.radians(game.max_tilt)), rel=0.02)
    fitted = cli("fit", "runs", "--free", "speed", "--budget", 20, "--no-certainty", "--out", "clone.json")
    assert (found.err, fitted.code) == ("", 0)
    (warning,) = fitted.err.splitlines()
    assert f"Its own are used, with {found.json['acceleration']:.3g} m/s²" in warning


@with_engines
def test_ramps_in_godot_take_their_lean_and_their_hold(tmp_path):
    level = bclone.Level(("##########", "#S..66..G#", "#...66..G#", "##########"), time_limit=12)
    (movement,) = movements_of(level)
    (able,) = bclone.load(play_in_godot("steady", level, Game(), 1, 100, tmp_path / "able"))
    assert (able.meta["outcome"], level_of(able), count_repetitions(able, movement)) == ("won", level, 1)
    on_it = np.abs(able["x"]) < level.cell
    assert np.median(np.gradient(able["x"], able.t)[on_it]) == pytest.approx(level.physics.ramp_speed, rel=0.05)
    weak = bclone.Profile(domain="balance", agent="cascade", params={"max_pos_x": 0.85 * movement.lean})
    with pytest.warns(bclone.InputWarning, match="as far as the ramps need"):
        (stuck,) = bclone.load(play_in_godot(weak, level, Game(), 1, 100, tmp_path / "weak"))
    assert stuck.meta["outcome"] == "timeout"
    assert stuck["x"].max() == pytest.approx(-level.cell, abs=0.25 * level.cell)


def test_a_clone_and_its_exported_level_take_the_physics_of_its_game(cli, tmp_path):
    game = bclone.Level(("#####", "#S..#", "#..G#", "#####"), physics=Physics(cell=0.25, damping=1.25))
    cli("simulate", "--agent", "steady", bclone.export_level(game, tmp_path / "old.toml"), "--runs", 2, "--out", "runs")
    assert cli("fit", "runs", "--free", "speed", "--budget", 20, "--no-certainty", "--out", "ana.json").code == 0
    (tmp_path / "new.toml").write_text('grid = "S...G"\n[physics]\ndamping = 2', encoding="utf-8")
    assert cli("embed", "ana.json", "new.toml", "--language", "gdscript", "--out", "game").code == 0
    assert re.search(r"cell=0\.25 .* damping=2\.0", (tmp_path / "game" / "bclone_logger.gd").read_text("utf-8"))
    assert cli("export", "new.toml", "--for", "ana.json", "--out", "new.json").code == 0
    written = json.loads((tmp_path / "new.json").read_text("utf-8"))
    assert (written["metres"]["width"], written["physics"]["damping"]) == (1.25, 2)


def test_edits_are_never_overwritten(cli):
    command = "embed", "human", "maze-1", "--language", "csharp", "--out", "game"
    clone, logger, scene = map(Path, cli(*command, "--json").json["files"])
    logger.write_bytes(logger.read_bytes().replace(b"\n", b"\r\n"))
    scene.write_bytes(edited := scene.read_bytes() + b"// mine")
    again = cli(*command, "maze-2")
    assert (again.code, scene.read_bytes()) == (0, edited)
    assert "is kept" in again.err
    assert b"maze-2" in clone.read_bytes()
    logger.write_bytes(b"mine")
    assert "was edited" in cli(*command).err
    assert (logger.read_bytes(), b"maze-2" in clone.read_bytes()) == (b"mine", True)


def test_what_cannot_be_embedded_is_refused(cli, monkeypatch):
    def refusal(*arguments, language="gdscript"):
        result = cli("embed", *arguments, "--language", language, "--out", "game")
        assert (result.code, Path("game").exists()) == (2, False)
        return result.err

    bclone.register_agent(bclone.Agent("mine", "", bclone.Space(), policy=lambda *_: (0, 0)))
    assert "'mine' is written in Python" in refusal("mine", "maze-1")
    Path("other.json").write_text('{"domain": "tracking", "agent": "tracker", "params": {}}')
    assert "plays 'tracking'" in refusal("other.json", "maze-1")
    assert "Did you mean 'csharp'" in refusal("human", "maze-1", language="sharp")
    Path("twin.toml").write_text(format_level(replace(FIELD, name="maze-1")))
    assert "two different levels" in refusal("human", "maze-1", "twin.toml")
    monkeypatch.setattr("bclone.board.embedding.contents._MOST_CHARACTERS", 100)
    assert "fewer levels" in refusal("human", "maze-1")


@pytest.mark.parametrize("code", [None, "P-017"])
def test_the_source_names_nobody_unless_asked(code, cli):
    bclone.Profile(domain="balance", agent="human", params={}, player=code).save("Some Name.json")
    arguments = "embed", "Some Name.json", "maze-1", "--language", "gdscript", "--out", "game"
    assert cli(*arguments).code == 0
    source = "".join(file.read_text("utf-8") for file in Path("game").iterdir())
    assert ("Some Name" in source, "P-017" in source) == (False, False)
    cli(*arguments, "--name", "Rival")
    assert 'PLAYER = "Rival"' in Path("game/bclone_clone.gd").read_text("utf-8")


def test_a_model_that_borrows_a_built_in_name_is_refused(tmp_path):
    impostor = bclone.Agent("human", "", bclone.Space(), policy=lambda *_: (0, 0))
    with pytest.warns(bclone.InputWarning), pytest.raises(bclone.InputError, match="written in Python"):
        bclone.embed(impostor, "maze-1", language="csharp", out=tmp_path)
