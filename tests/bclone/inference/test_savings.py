"""Work that is saved must change no result."""

import datetime
import subprocess
import sys
from collections import Counter
from functools import partial

import numpy as np
import psutil
import pytest
import scipy

import bclone
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.player_folder import PlayerFolder, PlayerRecord
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.workspace import Workspace
from bclone.clinic.reports.caseload import overview
from bclone.core.clones.clone import Clone, Component, Draw
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.parts.batches import Ending
from bclone.core.contract.registry import get_domain
from bclone.core.display.figures import signal_figure
from bclone.core.play.simulation import play_runs, play_to_endings
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import ThreadPool
from bclone.inference.diagnostics.drift import trend_in
from bclone.inference.estimators.calibration import calibrate, in_parts
from bclone.inference.painter import Painter
from bclone.inference.search.problem import Problem
from bclone.inference.warm_up import compile_a_fit, warming_up

LEVELS = ("maze-2", "maze-3", "maze-4", "maze-5")


@pytest.fixture(scope="module")
def many_runs():
    params = {"speed": 0.45, "noise": 0.1}
    return [bclone.simulate(LEVELS[run % 4], "human", params, seed=run)[0] for run in range(32)]


@pytest.mark.parametrize("command", ["levels", "params"])
def test_a_command_that_plays_nothing_imports_no_numba(command):
    traced = subprocess.run([sys.executable, "-X", "importtime", "-P", "-m", "bclone", command], capture_output=True)
    assert traced.returncode == 0
    assert b"numpy" in traced.stderr
    assert b"numba" not in traced.stderr


def test_a_fit_loads_no_plotting_and_no_statistics_with_its_optimizer():
    code = "import sys, bclone.inference.fit, bclone.inference.outputs; print(*sys.modules); import cma; cma.s.Mh.apos"
    loaded = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"cma", "matplotlib", "scipy.stats"} & set(loaded.split()) == {"cma"}


def test_the_painter_gives_the_same_picture_with_its_helper_or_without(monkeypatch):
    drawing = partial(signal_figure, "x", [(np.arange(3.0), np.ones(3))], "recorded")
    alone, before = Painter().paint(drawing)(), set(psutil.Process().children())
    with Painter(helped=True) as painter:
        (helper,) = set(psutil.Process().children()) - before
        assert painter.paint(lambda: drawing())() == alone  # It cannot be sent.
        with monkeypatch.context() as patch:
            patch.delattr("bclone.core.display.figures.png_of")
            assert painter.paint(drawing)() == alone
        helper.kill()
        assert painter.paint(drawing)() == alone
    assert not helper.is_running()


def test_no_trend_is_lost_by_skipping_the_exact_tests():
    rng, found = np.random.default_rng(1), 0
    for count in rng.integers(5, 16, 150):
        order = np.arange(count)
        levels = (0.06 * order + rng.normal(0, 0.2, count)).round(1)
        halves = levels[: count // 2], levels[count // 2 :]
        least = min(scipy.stats.kendalltau(order, levels).pvalue, scipy.stats.mannwhitneyu(*halves).pvalue)
        factor = np.exp(scipy.stats.theilslopes(levels, order).slope * order[-1])
        real = 1.5 * least < 0.05 and max(factor, 1 / factor) >= 1.2
        assert trend_in(order, levels) == (pytest.approx((factor, 1.5 * least)) if real else None)
        found += real
    assert 30 < found < 120


def test_endings_are_those_of_the_traces_and_players_take_turns():
    models = [find_clone("human", params={"noise": 0.25}), find_clone("cascade"), find_clone("flexible")]
    clone = Clone(models[0].domain, tuple(each.leading for each in models))
    task = clone, bclone.load_level("maze-9"), 1100, None, 3, 2
    runs = list(play_runs(*task))
    assert list(play_to_endings(*task)) == [Ending.of(run, task[0].domain) for run in runs]
    assert [run.meta["teacher_agent"] for run in runs] == ([draw.agent.name for draw in clone.turns(3)] * 28)[:1100]
    assert len({run.meta["outcome"] for run in runs}) > 1
    alone = bclone.simulate("maze-9", "flexible", runs=1100, seed=3)
    last = max(index for index, run in enumerate(runs) if run.meta["teacher_agent"] == "flexible")
    assert np.array_equal(runs[last]["x"], alone[last]["x"])


@pytest.mark.parametrize(("name", "level"), [("navigator", "avoid"), ("playground", "alike"), ("quest", None)])
@pytest.mark.slow
def test_a_rehearsal_measures_as_a_replay_does(name, level):
    game, agent, params = find_clone(None, name).draws[0]
    (recording,) = open_recordings(bclone.simulate(level, domain=name), game).prepared
    rehearsed, replayed = game.rehearse(agent, params, recording, 5), game.replay(agent, params, recording, 5, "fast")
    assert np.array_equal(game.measure_run(rehearsed), game.measure_run(replayed), equal_nan=True)
    assert game.performance(rehearsed) == game.performance(replayed)
    assert game.distance(rehearsed, replayed, game.verdict()) == 0


def test_a_sample_covers_every_task_and_holds_each_smaller_one(many_runs):
    game = get_domain()
    player = Draw(game, game.agents["human"], game.agents["human"].space.defaults)
    with ThreadPool(1) as threads:
        problem = Problem(player, open_recordings(many_runs, game).prepared, np.ones(32), ["speed"], threads)
    small, large = (problem.sampled(count).recordings for count in (4, 9))
    assert sorted(run.meta["level"] for run in small) == list(LEVELS)
    assert (len(large), set(small) <= set(large)) == (9, True)


def test_many_runs_are_dealt_out_evenly_and_calibrate_to_the_truth(many_runs):
    game = get_domain()
    agent, recordings = game.agents["human"], open_recordings(many_runs, game).prepared
    with ThreadPool(2) as threads:
        parts = in_parts(game, recordings, np.ones(32), threads)
        start = Component.certain(agent, agent.space.defaults | {"noise": 0.1})
        draws = calibrate(start, {"speed": (0.1, 0)}, parts, 0).component.draws
    assert [Counter(run.meta["level"] for run in part.recordings) for part in parts] == [dict.fromkeys(LEVELS, 2)] * 4
    assert {run for part in parts for run in part.recordings} == set(recordings)
    assert draws[:, list(agent.space).index("speed")].mean() == pytest.approx(0.45, abs=0.03)


@pytest.mark.slow
def test_a_fit_of_many_runs_is_right_and_surer_than_one_of_few(many_runs):
    visits = (many_runs[first : first + 4] for first in (0, 4, 8))
    *few, many = (bclone.fit(runs, free="speed,noise,gain") for runs in (*visits, many_runs))
    assert (many.params["speed"], many.params["noise"]) == pytest.approx((0.45, 0.1), rel=0.06)
    # The width from four runs varies severalfold.
    assert np.ptp(many.intervals["speed"]) < 0.7 * np.median([np.ptp(each.intervals["speed"]) for each in few])


def test_the_rehearsal_runs_to_its_end():
    """Its helper fails in silence."""
    compile_a_fit()


def test_the_helper_that_compiles_ends_with_its_block():
    before = set(psutil.Process().children())
    with warming_up():
        (helper,) = set(psutil.Process().children()) - before
    assert not helper.is_running()


def test_an_overview_is_kept_until_a_file_changes_and_can_be_rebuilt(tmp_path, monkeypatch):
    player, readings, history = Workspace(tmp_path).add_player(PlayerRecord(code="P")), [], PlayerFolder.history
    monkeypatch.setattr(PlayerFolder, "history", lambda self: readings.append(self) or history(self))
    conditions = Conditions(date=datetime.date.today() - datetime.timedelta(20), device="keyboard")
    visit = player.start_visit(VisitRecord(conditions=conditions))
    first = overview(player)
    assert (overview(player), len(readings), first["days_since_visit"], first["away"]) == (first, 1, 20, True)
    kept = (player.path / ".overview.json").read_bytes()
    edits = kept.replace(b"-", b"-9", 1), kept.replace(b'"visits": 1', b'"visits": 7'), kept.replace(b'"code"', b'"x"')
    assert kept not in edits
    monkeypatch.setattr("bclone.clinic.records.kept._code_version", lambda: "later")
    assert (overview(player), len(readings)) == (first, 2)
    monkeypatch.undo()
    for damage in (b"", b"[1]", b'{"a": 1}', b"\xff\x00", *edits):
        (player.path / ".overview.json").write_bytes(damage)
        assert overview(player) == first
    visit.save(VisitRecord(conditions=conditions.but(date=datetime.date.today())))
    assert overview(player)["days_since_visit"] == 0
    (visit.path / "visit.json").write_bytes(b"{")
    assert overview(player)["problems"]
