"""Ramps, stars, scores and hints in a live run."""

import numpy as np
import pytest
from starlette.testclient import TestClient

from bclone.board.coaching.ladder import rung
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.workspace import Workspace
from bclone.games.balance.ramp_stays import ended_at_a_ramp
from bclone.games.balance.repetitions import count_repetitions, movements_of
from bclone.physics.balance.level import HOLE, Level, Physics
from bclone.physics.balance.ramps import heading_of
from bclone.studio.app import create_app
from bclone.studio.bests import Scores, scores_of
from bclone.studio.game import Game
from bclone.studio.scoring import GOAL_POINTS, REPETITION_POINTS, STAR_POINTS, stars_on
from bclone.studio.state import Studio

PHYSICS = Physics(cell=0.1, ramp_lean=0.5, ramp_speed=0.2)
ONE_RAMP = Level(("G...4444....", "G...4444...S", "G...4444...."), rim=True, physics=PHYSICS)
DIAGONAL = Level(
    ("G..####", "..77###", ".7777##", "#77777#", "##777..", "###7...", "####..S"), rim=True, physics=PHYSICS
)


def play(level, steer, notes=None):
    """Gives the game and all its views. `steer` is a tilt, or gives one for a view."""
    game = Game(level, Conditions(), notes or {})
    views = [game.view()]
    while not game.over:
        tilt = complex(steer(views[-1]) if callable(steer) else steer)
        game.steer((tilt.real, tilt.imag), None)
        game.step()
        views.append(game.view())
    return game, views


@pytest.mark.parametrize(("level", "direction"), [(ONE_RAMP, "left"), (DIAGONAL, "forward-left")])
def test_the_gauge_fills_up_a_ramp_and_the_lean_counts_as_it_does_afterwards(level, direction):
    game, views = play(level, 0.5 * heading_of(direction))
    gauges = [view["ramp"] for view in views if view["ramp"]]
    assert {gauge["direction"] for gauge in gauges} == {direction}
    assert gauges[0]["climbed"] == 0
    assert max(gauge["climbed"] for gauge in gauges) > 0.85
    assert all(1 <= gauge["lean"] < 1.001 and not gauge["further"] for gauge in gauges)
    assert (game.outcome, game.hint, views[-1]["crossed"]) == ("won", None, 1)
    (movement,), run = movements_of(level), game.trace()
    assert views[-1]["scoring"]["repetitions"] == count_repetitions(run, movement) == 1
    assert int(run.meta["stars"]) == len(game.stars) > 0
    assert int(run.meta["score"]) == STAR_POINTS * len(game.stars) + REPETITION_POINTS + GOAL_POINTS


def test_neither_haste_nor_a_further_lean_nor_extra_leans_earn_more():
    def dawdling(view):
        if view["seconds"] < 8:
            return 0
        return -0.5 if view["ramp"] else -0.1

    def leaning_twice(view):
        return 0.3 if 2.2 < view["seconds"] < 3.2 else -0.5

    games = [play(ONE_RAMP, steer) for steer in (-0.5, -1, dawdling, leaning_twice)]
    assert count_repetitions(games[-1][0].trace(), *movements_of(ONE_RAMP)) == 2
    assert len({(game.outcome, game.trace().meta["score"]) for game, _ in games}) == 1


def test_a_ramp_gives_its_stars_wherever_across_it_the_ball_climbs():
    wide = Level(("G44444.S", *[".44444.."] * 5), rim=True, physics=PHYSICS)
    game, views = play(wide, lambda view: -1j if view["seconds"] < 2 else -0.5 if not view["crossed"] else 1j)
    on_the_ramp = {number for number, (x, _) in enumerate(game.stars) if -0.3 < x < 0.2}
    at_the_top = next(view for view in views if view["crossed"])
    assert at_the_top["at"][1] < -0.2
    assert on_the_ramp
    assert on_the_ramp <= set(at_the_top["scoring"]["collected"])


def test_a_player_who_cannot_climb_is_cued_and_then_let_off():
    game, views = play(ONE_RAMP, -0.4)
    arrival = next(view["seconds"] for view in views if view["ramp"])
    assert next(view["seconds"] for view in views if view["ramp"] and view["ramp"]["further"]) == pytest.approx(
        arrival + 2, abs=0.1
    )
    touch = next(view["seconds"] for view in views if view["at"][0] < 0.2)
    assert game.seconds == pytest.approx(touch + 12, abs=0.1)
    assert ended_at_a_ramp(game.trace())
    meta = game.trace().meta
    assert (meta["outcome"], meta["stuck_at_ramp"], game.hint) == ("timeout", "left", "ramp")


def test_sliding_back_again_and_again_ends_the_run_but_a_climb_under_way_may_finish():
    failing, _ = play(ONE_RAMP, lambda view: -0.5 if view["seconds"] % 2 < 1 else -0.2)
    assert failing.hint == "ramp"
    assert failing.seconds < 20
    late, _ = play(ONE_RAMP, lambda view: -0.5 if view["seconds"] > 12 else -0.4)
    assert late.outcome == "won"


@pytest.mark.parametrize(
    ("rows", "tilt", "hint"),
    [
        (("GS.......O",), 1, "fast"),
        (("GS.......O",), 0.1, "close"),
        (("GS.666.O",), 0.5, "overshot"),
        (("GS.",), 0, "stalled"),
        (("S" + "." * 30 + "G",), 0.05, "time"),
    ],
)
def test_the_hint_fits_the_loss(rows, tilt, hint):
    game, _ = play(Level(rows, rim=True, time_limit=12, physics=PHYSICS), tilt)
    assert game.hint == hint
    assert "stuck_at_ramp" not in game.trace().meta


@pytest.mark.parametrize("difficulty", [0, 40, 80])
def test_no_star_lies_beside_a_hole(difficulty):
    for level in (rung(difficulty, "left", variant) for variant in range(5)):
        holes = np.array([level.centre((column, row)) for row, column in np.argwhere(level.grid == HOLE)])
        assert all((np.abs(holes - star) > 1.99 * level.cell).all() for star in stars_on(level))
        assert stars_on(level)


def test_only_training_has_stars_on_a_flat_level_and_they_change_no_row():
    level = Level(("S........G",), rim=True, physics=PHYSICS)
    (measuring, _), (training, _) = (play(level, 0.3, notes) for notes in ({}, {"session": "a"}))
    assert not measuring.stars
    assert "score" not in measuring.trace().meta
    assert int(training.trace().meta["stars"]) == 3
    assert np.array_equal(*(game.trace().stack(["x", "y", "tilt_x", "tilt_y"]) for game in (measuring, training)))


def test_bests_follow_the_runs_on_disk(tmp_path):
    player = Workspace(tmp_path).add_player(PlayerRecord(code="P-1"))
    visit = player.start_visit(VisitRecord(conditions=Conditions(device="keyboard")))
    run = play(ONE_RAMP, -1)[0].trace()

    def add(session, score, device="keyboard"):
        return visit.add_run(
            run.with_meta({**run.meta, "session": session, "score": score, "device": device}), "practice"
        )

    best, second = add("old", "300"), add("old", "100")
    for others in (("elsewhere", "900", "pointer"), ("old", "lots"), ("now", "200")):
        add(*others)
    assert scores_of(player, "now", "keyboard") == Scores([200], 1, [400], 300)
    visit.mark(best.stem, "left-out")
    assert scores_of(player, "now", "keyboard") == Scores([200], 1, [100], 100)
    second.unlink()
    assert scores_of(player, "now", "keyboard") == Scores([200], 1, [], None)


def test_the_language_is_kept_for_one_player_and_nonsense_is_refused(tmp_path):
    workspace, origin = Workspace(tmp_path), "http://127.0.0.1:8750"
    chooser, other = (workspace.add_player(PlayerRecord(code=code, notes="kept")) for code in ("P-1", "P-2"))
    client = TestClient(create_app(Studio(workspace), [origin], "secret"), origin)
    path = f"/api/players/{chooser.path.name}/language?token=secret"
    assert [client.put(path, json={"language": each}).status_code for each in ("de", "German", 3)] == [200, 400, 400]
    assert (chooser.record.language, chooser.record.notes, other.record.language) == ("de", "kept", "en")
