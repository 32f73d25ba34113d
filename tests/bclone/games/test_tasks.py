"""A researcher's own task: an environment with conditions, a step and `is_success`, and nothing more."""

import html
import re
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bclone
from bclone.core.clones.profile import Outcome
from bclone.core.clones.resolving import find_clone
from bclone.core.play.preview import win_interval
from bclone.core.recordings.door import open_recordings

BOX = gymnasium.spaces.Box(-9, 9, (1,), np.float64)
SPACE = bclone.Space(bclone.real("gain", 0, 4, 1.5, "", "The push against the cursor"))
PUSHER = bclone.Agent("pusher", "", SPACE, distribution=lambda p, past: (-p["gain"] * past.observation(2), 0.3))
QUICK = bclone.Settings(budget=60, certainty=False)


class Cursor(gymnasium.Env):
    observation_space = action_space = BOX
    dt = 0.05

    def __init__(self, instability=2.0, Wind=False):  # noqa: N803
        self.instability, self.wind = instability, Wind

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = self.np_random.normal(0, 0.05, 1)
        return self.state, {}

    def step(self, action):
        self.state = self.state + self.dt * (self.instability * (self.state + action) + self.wind)
        lost = bool(abs(self.state[0]) > 1)
        return self.state, 0.0, lost, False, {"is_success": not lost}


class Cursors(gymnasium.vector.VectorEnv):
    steps_taken = 0

    def __init__(self, num_envs, max_episode_steps, instability=2.0):
        self.num_envs, self.limit, self.instability = num_envs, max_episode_steps, instability

    def reset(self, *, seed=None, options=None):
        self.state, self.steps = np.random.default_rng(seed).normal(0, 0.05, (self.num_envs, 1)), 0
        return self.state, {}

    def step(self, actions):
        Cursors.steps_taken, self.steps = Cursors.steps_taken + 1, self.steps + 1
        self.state = self.state + Cursor.dt * (self.instability * (self.state + actions))
        lost = abs(self.state[:, 0]) > 1
        return (
            self.state,
            np.zeros(len(lost)),
            lost,
            np.full(len(lost), self.steps >= self.limit),
            {"is_success": ~lost},
        )


class Drifter(Cursor):
    """It never ends, and has no `is_success`."""

    def step(self, action):
        self.state = (self.state + 0.1 * action).clip(-9, 9)
        return self.state, 0.0, False, False, {}


gymnasium.register("TestCursor-v0", Cursor, max_episode_steps=30)
gymnasium.register("TestCursors-v0", Cursor, vector_entry_point=Cursors, max_episode_steps=30)


@pytest.fixture
def game():
    return bclone.GymDomain("cursor", "TestCursor-v0", PUSHER)


def played(game, *instabilities, runs=4):
    return [run for each in instabilities for run in bclone.simulate({"instability": each}, domain=game, runs=runs)]


def arrays(game, run):
    return game.sample(run, "observation"), game.sample(run, "action")[:-1]


def test_a_run_keeps_its_conditions_its_time_and_its_outcome(game):
    (easy,), (hard,) = (bclone.simulate({"instability": each, "wind": 0}, domain=game) for each in (1, 30))
    assert (easy.meta["outcome"], easy.seconds, hard.meta["outcome"]) == ("won", 1.5, "lost")
    assert dict(game.task(hard)) == {"Wind": False, "instability": 30}
    assert game.replay(PUSHER, {"gain": 1.5}, hard, 1, "").meta["outcome"] == "lost"


def test_the_step_is_dt_or_a_frame_and_older_recordings_are_put_on_it():
    (run,) = bclone.simulate(domain="CartPole-v1")
    older = bclone.Trace(np.arange(len(run)) * 0.1, run.columns, meta=run.meta)
    assert run.t[1] == open_recordings(older).prepared[0].t[1] == 0.02


def test_windows_and_the_check_of_actions_use_each_runs_conditions(game):
    steady = bclone.Agent("steady", "", SPACE, policy=lambda p, seen, _: -p["gain"] * seen)
    runs = bclone.simulate({"instability": 7}, steady, {"gain": 0.9}, domain=game, runs=2)
    only_seen = [game.recording(arrays(game, run)[0], conditions={"instability": 7}) for run in runs]
    assert bclone.fit(only_seen, agent=steady, domain=game, settings=QUICK).params["gain"] == pytest.approx(
        0.9, abs=0.05
    )
    assert not open_recordings(runs, game).doubtful
    assert open_recordings([game.recording(*arrays(game, run)) for run in runs], game, warn=False).doubtful


@pytest.mark.parametrize("seeded", [True, False])
def test_a_missing_outcome_is_found_and_a_run_that_was_cut_short_has_none(game, seeded):
    for run in played(game, 1, 12):
        (seen, taken), seed = arrays(game, run), int(run.meta["reset_seed"]) if seeded else None
        given = {"seed": seed, "conditions": game.task(run)}
        assert game.recording(seen, taken, **given).meta["outcome"] == run.meta["outcome"]
        assert "outcome" not in game.recording(seen[:3], taken[:2], **given).meta


@pytest.mark.parametrize(
    ("level", "problem"),
    [
        ({"instabilty": 3}, "instability"),
        ({"instability": "high"}, "must be a number"),
        ({"instability": float("nan")}, "finite number"),
        ({"wind": 3}, "true or false"),
        ("hard", "NAME=VALUE"),
    ],
)
def test_a_wrong_condition_says_what_is_right(game, level, problem):
    with pytest.raises(bclone.InputError, match=problem):
        bclone.simulate(level, domain=game)


def test_preview_and_simulate_take_conditions(cli, game):
    bclone.register_domain(game)
    bclone.fit(played(game, 1, 2), domain=game, settings=QUICK).save("clone.json")
    usual, hard = (
        cli("preview", "clone.json", *more, "--json").json for more in ((), ("--condition", "instability=20"))
    )
    assert usual["win_rate"] > 0.9 > 0.1 > hard["win_rate"]
    assert "instability above 2" in hard["warnings"][-1]
    assert cli("simulate", "--agent", "clone.json", "--condition", "instability=20", "--json").json["outcomes"] == {
        "lost": 1
    }
    assert "is for Gymnasium games" in cli("simulate", "--condition", "instability=20").err


def test_the_interval_widens_away_from_the_recorded_conditions_and_where_draws_disagree(game):
    recorded = game.situation({"instability": 3})
    outcomes = tuple(Outcome(won=n % 2 == 0, expected=0.5, situation=recorded) for n in range(30))
    clone = replace(find_clone(None, game), outcomes=outcomes)
    mixed = np.arange(400) // 40 % 2 == 0
    widths = [np.ptp(win_interval(clone, {"instability": each}, mixed)) for each in (3, 4, 8)]
    assert widths == sorted(set(widths))
    part = replace(clone.leading, draws=np.linspace(1, 2, 40)[:, None], draw_weights=np.ones(40))
    unsure = replace(clone, components=(part,), calibrated=True)
    alike, split = (np.ptp(win_interval(unsure, {"instability": 3}, wins)) for wins in (mixed, np.arange(400) % 2 == 0))
    assert split > 1.5 * alike


@pytest.mark.parametrize("env", [Drifter, Cursor])
def test_a_game_without_a_time_limit_plays_as_long_as_the_recordings(env):
    game = bclone.GymDomain("endless", env, PUSHER)
    limited = bclone.GymDomain("endless", lambda: gymnasium.wrappers.TimeLimit(env(), 20), PUSHER)
    clone = bclone.fit(bclone.simulate(domain=limited, runs=3), domain=game, settings=QUICK)
    assert {len(run) for run in bclone.simulate(None, clone, domain=game, runs=3)} == {21}
    if env is Cursor:
        assert bclone.preview(clone, domain=game, runs=20).median_length == 1.0


def test_a_game_with_a_clock_of_its_own_is_not_stopped_with_the_recordings():
    class Clocked(Cursor):
        def __init__(self, steps=60):
            super().__init__()
            self.steps, self.taken = steps, 0

        def reset(self, *, seed=None, options=None):
            self.taken = 0
            return super().reset(seed=seed)

        def step(self, action):
            seen, reward, lost, _, info = super().step(action / 10 - self.state)
            self.taken += 1
            return seen, reward, lost or self.taken >= self.steps, False, info

    game = bclone.GymDomain("clocked", Clocked, PUSHER)
    clone = bclone.fit(bclone.simulate(domain=game, runs=3), domain=game, settings=QUICK)
    assert len(bclone.simulate({"steps": 90}, clone, domain=game)[0]) == 91


def test_overriding_won_gives_a_win_rate(cli):
    class Judged(bclone.GymDomain):
        def won(self, trace):
            return len(trace) > 20

    with pytest.raises(bclone.InputError, match="is_success"):
        bclone.preview("linear", domain="CartPole-v1", runs=20)
    bclone.register_domain(Judged("judged", "CartPole-v1"))
    assert 0.2 < cli("preview", "linear", "--domain", "judged", "--runs", 60, "--json").json["win_rate"] < 0.8
    assert set(cli("simulate", "--domain", "judged", "--runs", 20, "--json").json["outcomes"]) == {"won", "lost"}


def test_the_vector_form_plays_a_preview_as_single_environments_do(game):
    vector, before = bclone.GymDomain("cursors", "TestCursors-v0", PUSHER), Cursors.steps_taken
    alone, together = (bclone.preview("pusher", {"instability": 7}, domain=each, runs=60) for each in (game, vector))
    assert Cursors.steps_taken - before == 30
    assert 0 < alone.win_rate == together.win_rate < 1
    assert [len(run) for run in alone.examples] == [len(run) for run in together.examples]
    # This vector form takes no wind.
    assert bclone.preview("pusher", {"wind": True}, domain=vector, runs=20).runs == 20
    assert Cursors.steps_taken - before == 30


def test_the_report_finds_the_table_and_shows_success_by_condition(cli, game):
    bclone.register_domain(game)
    rows = [
        f"{number},{run.meta['condition_instability']},{seen},{taken}"
        for number, run in enumerate(played(game, 1, 20, runs=3))
        for seen, taken in zip(run["observation_0"], [*run["action_0"][:-1], ""], strict=True)
    ]
    Path("table.csv").write_text("\n".join(["episode,instability,x,action", *rows]))
    bclone.fit("table.csv", domain=game, settings=QUICK).save("clone.json")
    page = " ".join(re.sub("<[^>]*>", " ", bclone.report("clone.json")).split())
    assert re.search(r"instability=1.0 100% \(3 of 3\) 9\d% instability=20.0 0% \(0 of 3\) \d%", page)
    assert "Record each step's reward" in html.unescape(page)


def test_a_few_episodes_that_all_end_alike_leave_the_share_of_losses_open(game):
    losses = bclone.style(played(game, 20, runs=8), domain=game).traits["losses"]
    assert (losses.value, losses.high) == (1, 1)
    assert losses.low == pytest.approx(0.79, abs=0.01)


def test_the_report_finds_the_folder_that_import_gives_a_person(game, tmp_path):
    bclone.register_domain(game)
    bclone.save(played(game, 1, runs=3), folder := tmp_path / "runs" / "player-a")
    bclone.fit(folder, domain=game, settings=QUICK).save(tmp_path / "clone.json")
    assert "(3 of 3)" in bclone.report(tmp_path / "clone.json")
