"""Probes record a player at their edge, and the clone goes on learning from what they win and lose."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.board.coaching.ladder import HEADINGS, rung
from bclone.board.hazards import EASIEST, HARDEST, HAZARDS, layout
from bclone.core.clones.resolving import find_clone
from bclone.core.clones.seen import seen_by
from bclone.core.recordings.door import open_recordings
from bclone.experiments.bench.players import draw_player
from bclone.physics.balance.level import HOLE, rows_of
from bclone.physics.balance.placement import misplacement
from bclone.physics.balance.recordings import level_meta, level_of, won

pytestmark = pytest.mark.filterwarnings("ignore::bclone.InputWarning")

STRANGER = draw_player("otter", 1, 0)


def courses(player, count, difficulty=50, first=0):
    return [player.visit([rung(difficulty, HEADINGS[n % 4], n)], n)[0] for n in range(first, first + count)]


@pytest.fixture(scope="module")
def runs():
    return courses(STRANGER, 12)


@pytest.fixture(scope="module")
def clone(runs):
    return bclone.fit(runs, agent="flexible", workers=1)


@pytest.mark.parametrize("kind", HAZARDS)
def test_every_layout_has_a_way_and_a_hole_and_the_hard_ones_are_harder(kind):
    rng, rates = np.random.default_rng(0), []
    for hardness in (EASIEST, 0.65, HARDEST):
        levels = [bclone.Level(rows_of(layout(kind, hardness, long, rng))) for long in (False, True) * 4]
        rates.append(np.mean([STRANGER.win_rate(level, 8, 0) for level in levels]))
    assert all((level.grid == HOLE).any() for level in levels)
    assert rates[0] > 0.85
    assert rates[0] > rates[1] > rates[2]


@pytest.mark.slow
def test_a_visit_starts_gently_covers_the_hazards_is_mostly_won_and_ends_in_time():
    played, steps = [], [bclone.probe()]
    while not steps[-1].enough:
        played += STRANGER.visit([steps[-1].level], len(played))
        steps.append(bclone.probe(played))
    assert STRANGER.win_rate(steps[0].level, 100, 0) > 0.85
    assert {level_of(run).name.rpartition("-")[2] for run in played[:5]} == set(HAZARDS)
    assert 0.6 <= np.mean(list(map(won, played))) <= 0.85
    assert 200 < sum(run.seconds for run in played) <= 300
    assert steps[-1].doubt < 0.6 * steps[0].doubt


def test_the_commands_go_from_a_probe_to_an_updated_clone(cli, clone):
    first = cli("probe", "--out", "one.toml", "--json").json
    assert first["enough"] is False
    cli("simulate", "one.toml", "--agent", "human", "--out", "runs")
    second = cli("probe", "runs", "--out", "two.toml", "--json").json
    assert bclone.load_level(second["file"]).name.startswith("probe-2-")
    assert second["seconds"] == pytest.approx(bclone.load("runs")[0].seconds)

    clone.save("clone.json")
    before = Path("clone.json").read_text()
    assert "another name" in cli("update", "clone.json", "runs", "--out", "clone.json").err
    assert cli("update", "clone.json", "runs", "--out", "new.json", "--json").json["new_runs"] == 1
    assert cli("update", "new.json", "runs", "--out", "same.json", "--json").json["new_runs"] == 0
    assert Path("clone.json").read_text() == before


def test_an_interval_is_wide_until_the_clone_has_seen_such_play(clone):
    easy = bclone.fit(STRANGER.visit(["maze-1", "maze-3"], 0), agent="flexible", workers=1)
    widths = [np.ptp(bclone.preview(each, "maze-10").win_interval) for each in (easy, clone)]
    assert widths[0] > 1.25 * widths[1]


def test_outcomes_alone_change_how_the_clone_plays(clone):
    """The paths are those of the same player, so only the outcomes differ."""
    later = courses(STRANGER, 14, first=12)
    lucky, unlucky = (
        bclone.update(clone, [run.with_meta({**run.meta, "outcome": outcome}) for run in later])
        for outcome in ("won", "fell")
    )
    level = rung(50, "right", 99)
    rates = [np.mean(list(map(won, bclone.simulate(level, each, runs=400)))) for each in (lucky, clone, unlucky)]
    assert rates[0] > rates[1] > rates[2] + 0.1
    assert bclone.preview(unlucky, level, runs=1000).win_rate == pytest.approx(rates[2], abs=0.08)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["update", "fit"])
def test_a_clone_follows_a_player_who_improves(runs, clone, how):
    better = STRANGER.unsteadier(0.6)
    later = courses(better, 45, 70, first=12)
    now = bclone.update(clone, later) if how == "update" else bclone.fit([*runs, *later], agent="flexible")
    levels = [rung(80, "left", variant) for variant in range(100, 110)]
    truth = np.mean([better.win_rate(level, 60, 0) for level in levels])
    before, after = (np.mean([bclone.preview(each, level).win_rate for level in levels]) for each in (clone, now))
    assert abs(after - truth) < min(0.12, abs(before - truth) / 2)


def test_another_players_runs_do_not_reach_a_clone(runs, clone):
    own = clone.model_copy(update={"player": "ab", "simulated": False})
    theirs = [run.with_meta({**run.meta, "player": "cd"}) for run in runs[:2]]
    with pytest.raises(bclone.InputError, match="another player's"):
        bclone.update(own, theirs)


def motionless(level, outcome):
    t, start = np.arange(0, 30, 0.05), level.centre(level.start)
    columns = {"x": start.real + 0 * t, "y": start.imag + 0 * t, "tilt_x": 0.01 * np.sin(t), "tilt_y": 0 * t}
    return bclone.Trace(t, columns, meta={**level_meta(level), "outcome": outcome})


def test_standing_still_does_not_make_a_clone_steadier(clone):
    level = rung(80, "right", 1)
    updated = bclone.update(clone, [motionless(rung(50, "left"), "timeout")])
    assert bclone.preview(updated, level).win_rate <= bclone.preview(clone, level).win_rate + 0.03


def test_runs_that_were_broken_off_are_no_losses_to_a_probe():
    level = bclone.probe().level
    stopped = [motionless(replace(level, name=f"probe-{number}-holes"), "stopped") for number in range(8)]
    assert not bclone.probe(stopped).enough


def test_a_clone_that_could_not_learn_truly_says_so(runs, clone):
    with pytest.raises(bclone.InputError, match="edited"):
        bclone.update(clone.model_copy(update={"params": clone.params | {"gaze": 2.9}}), runs)
    with pytest.raises(bclone.InputError, match="simulated"):
        bclone.update(clone.model_copy(update={"simulated": False}), runs)


def test_a_folder_with_only_its_first_level_holds_no_runs_yet(tmp_path):
    first = bclone.probe()
    bclone.export_level(first.level, tmp_path / "first.toml")
    assert bclone.probe(tmp_path) == first


def test_a_lean_that_never_changes_is_not_found_late_or_early():
    level = bclone.Level(("S" + "." * 38 + "G", "." * 40), rim=True)
    held = bclone.Agent("held", "Leans one way", bclone.Space(), policy=lambda *_: (0.3, -0.0))
    assert not any("logged" in each for each in bclone.check(held, bclone.simulate(level, held, runs=1)).warnings)


def test_a_ball_that_skirts_a_hole_is_on_its_level():
    level = bclone.Level(("S......G", "OOOOOOOO"))
    x = np.linspace(level.centre(level.start).real, level.centre((7, 0)).real, 200)
    runs = (bclone.Trace(x - x[0], {"x": x, "y": y + 0 * x}) for y in (-0.02 * level.cell, -0.3 * level.cell))
    assert [misplacement(run, level) is None for run in runs] == [True, False]


def test_a_run_that_was_saved_again_is_not_new_to_a_clone(runs, clone):
    def saved_again(run):
        return bclone.Trace(run.t + 7, {k: v.round(5) for k, v in run.columns.items()}, meta={**run.meta, "note": "x"})

    assert bclone.update(clone, map(saved_again, runs)) == clone
    first = runs[0]
    other = bclone.Trace(first.t, {**first.columns, "tilt_x": first["tilt_x"] * 0.95}, meta=first.meta)
    assert seen_by(find_clone(clone), open_recordings([other, saved_again(runs[1])])) == [False, True]


def test_a_prior_counts_for_a_model_that_is_estimated_directly(runs):
    def fitted(**prior):
        settings = bclone.Settings(certainty=False)
        return bclone.fit(runs[:2], agent="flexible", settings=settings, prior=bclone.Prior(**prior)).params["offset_x"]

    alone = fitted()
    mean = {"offset_x": alone + 0.05}
    assert fitted(mean=mean, spread={"offset_x": 1e-5}) == pytest.approx(alone + 0.05, abs=1e-3)
    assert fitted(mean=mean, spread={"offset_x": 10}) == pytest.approx(alone, abs=1e-3)
