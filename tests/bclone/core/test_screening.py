import re
import warnings
from dataclasses import replace

import numpy as np
import pytest

import bclone
from bclone.clinic.reports.sentences import _outcome_sentences
from bclone.controllers.findings import Inconclusive
from bclone.controllers.fitness import Fitness, Objective
from bclone.controllers.playground.space import CHILD, GOALS
from bclone.controllers.quest.episode import Episode
from bclone.core.contract.registry import get_domain
from bclone.core.recordings.door import open_recordings
from bclone.games.playground.findings import describe_goals

BOARD = get_domain("balance")
TILT = ("tilt_x", "tilt_y")


@pytest.fixture(scope="module")
def runs():
    return [noted(run, player="p07") for run in bclone.simulate("maze-6", "human", runs=3, seed=1)]


def noted(run, **meta):
    return run.with_meta({**run.meta, **meta})


def changed(run, rows=slice(None), **columns):
    return bclone.Trace(run.t[rows], {k: v[rows] for k, v in {**run.columns, **columns}.items()}, meta=run.meta)


def late(run, seconds):
    return changed(run, **{name: np.interp(run.t - seconds, run.t, run[name]) for name in TILT})


def screened(traces, domain=BOARD, level=None):
    """What the door gives, and the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = open_recordings(traces, domain, level)
        return found.given, found.prepared, found.concerns, [str(each.message) for each in caught]


def only_concern(traces, domain=BOARD):
    _, _, (concern,), warned = screened(traces, domain)
    assert warned == [concern.text]
    return concern


def test_clean_runs_pass_unchanged(runs):
    rng = np.random.default_rng(0)
    coarse = [changed(run, slice(None, None, 11)) for run in runs]
    no_tilt = [bclone.Trace(run.t, {"x": run["x"], "y": run["y"]}, meta=run.meta) for run in runs]
    for traces in (runs, coarse, no_tilt, [through_sensor(run, rng) for run in runs]):
        given, prepared, concerns, warned = screened(traces)
        assert (given, concerns, warned) == (traces, [], [])
        for before, after in zip(given, prepared, strict=True):
            assert np.array_equal(before.stack(list(before.columns)), after.stack(list(before.columns)))
            assert not any(key.startswith("teacher_") for key in after.meta)


def test_several_players_are_named_by_their_codes_only(runs):
    concern = only_concern([noted(run, player=code) for run, code in zip(runs, ("p08", "Ann Lee", "p07"), strict=True)])
    assert concern.serious
    assert "3 players (p07, p08 and 1 not shown)" in concern.text
    assert screened([noted(runs[0], player=""), runs[1]])[2] == []


def test_copies_count_once(runs, tmp_path):
    (file,) = bclone.save(runs[0], tmp_path)
    rounded = bclone.Trace(runs[0].t + 5, {k: v.round(5) for k, v in runs[0].columns.items()}, meta={"level": "maze-6"})
    traces = bclone.load([file, file, runs[1], noted(runs[1], date="2024-01-01"), rounded])
    given, prepared, *_ = screened(traces)
    assert (given, len(prepared)) == ([traces[0], traces[2]], 2)
    assert only_concern(traces) == (
        "Copies count once, which leaves 2 of 5 runs: runs 2, 4 and 5 repeat runs 1 and 3.",
        False,
    )


def test_a_scripted_agents_repeats_count_once():
    quest = get_domain("quest")
    first, second = bclone.simulate(agent="scripted", domain=quest, runs=2)
    concern = only_concern([first, noted(first, teacher_seed=9)], quest)
    assert not concern.serious
    assert "run 2 repeats run 1. An agent plays the same run again" in concern.text
    assert only_concern([noted(first, player="a"), noted(second, player="b")], quest).serious


def test_a_run_off_its_level_is_serious_and_keeps_its_number(runs, tmp_path):
    bclone.save([runs[0], runs[0], noted(runs[1], level="maze-1")], tmp_path)
    _, _, (_, concern), warned = screened(bclone.load(tmp_path))
    assert concern.serious
    assert "does not lie on the level in run 3." in concern.text
    assert "csv" not in concern.text
    assert len(warned) == 2
    assert screened([noted(runs[1], level="maze-1")], level="maze-6")[2] == []


@pytest.mark.parametrize("seconds", [0.06, 0.1, -0.1, 0.3])
def test_a_mistimed_tilt_is_shifted_back(runs, seconds):
    traces = [late(run, seconds) for run in runs]
    given, prepared, (concern,), warned = screened(traces)
    assert (given, concern.serious, warned) == (traces, False, [concern.text])
    assert f"{abs(seconds) * 1000:.0f} ms {'late' if seconds > 0 else 'early'} in runs 1, 2 and 3" in concern.text
    for clean, mended in zip(runs, prepared, strict=True):
        assert mended.stack(TILT)[16:-16] == pytest.approx(clean.stack(TILT)[16:-16], abs=1e-6)


def test_the_offset_shows_through_a_poor_sensor(runs):
    rng = np.random.default_rng(0)
    concern = only_concern([through_sensor(late(run, 0.1), rng) for run in runs])
    assert int(re.search(r"(\d+) ms late", concern.text)[1]) == pytest.approx(100, abs=20)


def test_only_the_mistimed_run_is_shifted(runs):
    assert "200 ms late in run 2." in only_concern([runs[0], late(runs[1], 0.2), runs[2]]).text


def test_small_offsets_are_left_alone_and_a_wrong_drag_is_no_offset(runs):
    assert screened([late(run, 0.02) for run in runs])[2] == []
    assert screened([changed(late(run, 0.1), slice(None, None, 11)) for run in runs])[2] == []
    level = BOARD.load_level("maze-6")
    sticky = replace(level, physics=replace(level.physics, damping=level.physics.damping + 1))
    (concern,) = screened(runs, level=sticky)[2]
    assert concern.text.endswith("a damping of 2.00/s.")


def test_real_coarse_runs_are_not_shifted(data):
    for player in "ab":
        concerns = screened(bclone.load(data / "tilt-maze" / player))[2]
        assert not any(concern.serious or "shifted" in concern.text for concern in concerns)


@pytest.mark.parametrize("order", ["xy", "yx"])
@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_the_advice_on_a_wrong_tilt_gives_the_clean_runs(cli, runs, order, signs):
    wrong = [
        changed(run, **{name: sign * run[f"tilt_{axis}"] for name, sign, axis in zip(TILT, signs, order, strict=True)})
        for run in runs
    ]
    bclone.save(wrong, "wrong")
    _, _, concerns, warned = screened(bclone.load("wrong"))
    if (order, signs) == ("xy", (1, 1)):
        assert concerns == []
        return
    (concern,) = concerns
    command = re.search(r"'bclone (.*)'", concern.text)[1]
    assert concern.serious
    assert [command in warning for warning in warned] == [True] * len(runs)
    assert cli(*command.replace("FILE...", "wrong").replace("DIR", "right").split()).code == 0
    _, prepared, concerns, _ = screened(bclone.load("right"))
    assert concerns == []
    for clean, mended in zip(runs, prepared, strict=True):
        assert np.array_equal(mended.stack(["x", "y", *TILT]), clean.stack(["x", "y", *TILT]))


def test_the_advice_allows_for_the_axes_that_were_given(cli, runs):
    (file,) = bclone.save(runs[0], "runs")
    (warning,) = cli("inspect", file, "--tilt-axes=-tilt_y,tilt_x", "--json").json["warnings"]
    assert "--tilt-axes=tilt_x,tilt_y " in warning


def test_mixed_setups_are_warned_of_once(runs):
    traces = [noted(runs[0], device="keyboard"), noted(runs[1], device="/home/ann/board"), runs[2]]
    text = "The runs differ in device (keyboard, not noted and 1 not shown). Give each kind apart."
    assert only_concern(traces) == (text, False)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "device" not in BOARD.circumstances(traces, traces).conditions


def test_a_broken_off_run_is_neither_won_nor_lost(runs):
    traces = [runs[0], noted(changed(runs[1], slice(200)), outcome="stopped"), noted(runs[2], outcome="fell")]
    assert [BOARD.finished(run) for run in traces] == [True, False, True]
    assert only_concern(traces) == ("1 of 3 runs was broken off (run 2), and counts as neither won nor lost.", False)
    assert list(_outcome_sentences([True, None, False])) == [
        "Reached the goal in 1 of 2 finished runs.",
        "1 run was broken off, and so neither won nor lost.",
    ]
    assert list(_outcome_sentences([None, None])) == ["2 runs were broken off, and so neither won nor lost."]
    windows = Fitness({"ball": 1.0}, "energy", window=0.2, samples=4)
    plain, featured = (
        np.bincount(BOARD.objective(BOARD.agents["human"], traces, fitness, 0).runs)
        for fitness in (windows, replace(windows, features=True))
    )
    assert (featured - plain).tolist() == [1, 0, 1]


def test_a_quest_can_be_broken_off_too():
    quest = get_domain("quest")
    (whole,) = bclone.simulate(agent="scripted", domain=quest)
    episode = Episode(quest.game_of(whole).level)
    episode.take(quest.game_of(whole).inputs[0])
    stopped = quest.write(episode).with_meta({"domain": "quest"})
    assert (quest.finished(whole), quest.finished(stopped)) == (True, False)
    assert "runs out of turns" not in quest.tally(stopped)
    assert "1 of 2 runs was broken off" in only_concern([whole, stopped], quest).text


def goals_told(miss):
    """The findings on the default child, if each candidate's forecasts miss by `miss(params)`."""
    space = CHILD.space
    objective = Objective(lambda batch: np.full((1, 6), float(miss(space.params(batch[0])))), np.zeros(6, int))
    return describe_goals(space, space.defaults, objective)


def test_no_goal_shown_means_no_goal_determined():
    (finding,) = goals_told(lambda params: 0)
    assert finding.startswith("These runs show no goal")
    assert {*GOALS, "make_friends_weight", "alpha"} <= set(finding.parameters)
    assert "reciprocity" not in finding.parameters


def test_goals_that_cannot_be_told_apart_are_undetermined():
    def miss(params):
        sociable = "want" in (params["make_friends"], params["meet_everyone"])
        return not (params["adaptation"] and sociable and params["be_insulted"] == "avoid")

    wishes, doubt = goals_told(miss)
    assert not isinstance(wishes, Inconclusive)
    assert doubt.parameters == ("make_friends", "make_friends_weight", "meet_everyone")


def through_sensor(trace, rng):
    """An uneven 30 Hz, with noise of 2 mm on the ball and 0.01 on the tilt."""
    times = np.concatenate([[0], np.cumsum(rng.uniform(0.7, 1.3, int(trace.seconds * 45)) / 30)])
    times = times[times <= trace.seconds]
    noise = {"x": 0.002, "y": 0.002, "tilt_x": 0.01, "tilt_y": 0.01}
    columns = {name: np.interp(times, trace.t, trace[name]) + rng.normal(0, noise[name], len(times)) for name in noise}
    return bclone.Trace(times, columns, meta={**trace.meta, "player": "simulated"})
