import numpy as np
import pytest
import scipy
from gymnasium.envs.toy_text import TaxiEnv

import bclone
from bclone.experiments.analysis.choosers import SOFTMAX, STICKY, choices_of, offers, task

BRIEF = bclone.Settings(certainty=False)
LEARNING_RATE = bclone.Space(
    bclone.real("rate", 0, 1, 0.5, "", "How fast"), bclone.real("beta", 0, 20, 2, "", "How sharp")
)


@pytest.fixture(scope="module")
def choices():
    return choices_of(SOFTMAX, {"beta": 4}, 5, seed=1)


def exact_log_losses(runs, beta):
    signed = np.concatenate([(run["observation_0"] * (2 * run["action_1"] - 1))[:-1] for run in runs])
    return np.logaddexp(0, -np.multiply.outer(beta, signed))


@pytest.mark.slow
def test_the_posterior_is_the_one_on_a_grid(choices):
    grid = np.linspace(0, 20, 4001)
    density = scipy.special.softmax(-exact_log_losses(choices, grid).sum(axis=1) - ((grid - 1) / 7) ** 2 / 2)
    profile = bclone.fit(choices, agent=SOFTMAX, domain=task())
    assert profile.params["beta"] == pytest.approx(grid[density.argmax()], abs=0.01)
    assert profile.intervals["beta"] == pytest.approx(grid[density.cumsum().searchsorted([0.05, 0.95])], abs=0.15)
    assert (profile.curve[0].stage, len(profile.samples["beta"])) == ("the likelihood", 400)
    assert profile == bclone.fit(choices, agent=SOFTMAX, domain=task(), workers=2)


@pytest.mark.slow
def test_a_player_who_differs_from_run_to_run_gets_a_wider_interval():
    def width(betas):
        runs = [choices_of(SOFTMAX, {"beta": beta}, 1, seed)[0] for seed, beta in enumerate(betas)]
        return np.ptp(bclone.fit(runs, agent=SOFTMAX, domain=task()).intervals["beta"])

    assert width([0, 15] * 5) > 1.5 * width([2] * 10)


def test_a_prior_is_weighed_against_the_likelihood(choices):
    prior = bclone.Prior({"beta": 8}, {"beta": 0.05})
    assert bclone.fit(choices, agent=SOFTMAX, domain=task(), prior=prior, settings=BRIEF).params["beta"] > 7.9


def test_evaluate_gives_the_log_loss_and_a_score_for_each_run(choices):
    found = bclone.evaluate(SOFTMAX, choices, params={"beta": 3}, domain=task())
    assert found.log_loss == pytest.approx(exact_log_losses(choices, 3).mean())
    assert found.log_losses[1] == pytest.approx(exact_log_losses(choices[1:2], 3).mean())
    assert np.mean(found.scores) == pytest.approx(found.score)
    board = bclone.evaluate("human", bclone.simulate("maze-1", "human", runs=2))
    assert (board.log_loss, len(board.scores)) == (None, 2)


def test_a_distance_can_still_be_asked_for(choices):
    settings = bclone.Settings(distance="energy", budget=10, certainty=False)
    assert bclone.fit(choices, agent=SOFTMAX, domain=task(), settings=settings).curve[0].stage == "0.1 s windows"


def test_a_model_without_probabilities_has_no_likelihood(scripted_run):
    with pytest.raises(bclone.InputError, match="states no probabilities"):
        bclone.fit(scripted_run, agent="cascade", settings=bclone.Settings(distance="likelihood"))


def value_learner(params, memory, view):
    if view.step:
        memory.value += params.rate * (view.reward * (view.action[1] - view.action[0]) - memory.value)
    second = 1 / (1 + np.exp(-params.beta * memory.value))
    return 1 - second, second


@pytest.mark.parametrize("prepared", [lambda step: step, bclone.compiled])
def test_a_controller_keeps_its_memory_along_a_recording(prepared, choices):
    controller = bclone.Controller(prepared(value_learner), {"value": 0.0}, distribution=True)
    agent, expected = bclone.Agent("learner", "", LEARNING_RATE, controller=controller), []
    for run in choices:
        value = 0.0
        for sign, reward in zip(2 * run["action_1"][:-1] - 1, run["reward"], strict=False):
            expected.append(np.logaddexp(0, -2 * value * sign))
            value += 0.5 * (reward * sign - value)
    domain = bclone.GymDomain("offers", offers, agent)
    assert bclone.evaluate(agent, choices, domain=domain).log_loss == pytest.approx(np.mean(expected))
    bclone.check_domain(domain)


def test_a_controller_may_return_its_action():
    def alternate(params, memory, view):
        memory.steps += 1
        return int(memory.steps // params.run_length % 2)

    space = bclone.Space(bclone.integer("run_length", 1, 6, 1, "steps", "How long an action is kept"))
    domain = bclone.GymDomain(
        "turns", offers, bclone.Agent("a", "", space, controller=bclone.Controller(alternate, {"steps": -1}))
    )
    runs = bclone.simulate(domain=domain, params={"run_length": 3}, runs=2)
    assert runs[1]["action_1"][:7].tolist() == [0, 0, 0, 1, 1, 1, 0]
    assert (
        bclone.fit(runs, domain=domain, settings=bclone.Settings(budget=40, certainty=False)).params["run_length"] == 3
    )


def test_a_history_is_the_same_in_play_and_in_a_recording():
    seen = []

    def note(params, history):
        seen.append(np.column_stack([history.step, history.observation(3), history.action(2), history.reward()]))
        return np.full((len(history), 2), 0.5)

    domain = bclone.GymDomain(
        "noted", "CartPole-v1", agent := bclone.Agent("noting", "", SOFTMAX.space, distribution=note)
    )
    runs = bclone.simulate(domain=domain, runs=3, workers=1)
    played = np.vstack(seen)
    domain.likelihood(agent, runs).log_losses(np.ones(1))
    assert sorted(played.tolist()) == sorted(seen[-1].tolist())
    assert seen[-1][5, 1:].tolist() == [
        *domain.sample(runs[0], "observation")[2],
        *domain.sample(runs[0], "action")[3],
        1,
    ]
    assert not seen[-1][0, 5:].any()


@pytest.mark.parametrize(
    ("distribution", "problem"),
    [
        (lambda _, history: np.ones((len(history), 2)), "add up to 1"),
        (lambda _, history: np.ones((len(history), 3)) / 3, "must return probabilities of shape"),
        (lambda _, history: history.action(0), "actions from 1 steps ago"),
        (lambda _, history: np.full((len(history), 2), np.nan), "states NaN"),
    ],
)
def test_a_wrong_distribution_says_why(distribution, problem):
    with pytest.raises(bclone.InputError, match=problem):
        bclone.simulate(agent=bclone.Agent("wrong", "", SOFTMAX.space, distribution=distribution), domain=task())


def test_a_model_that_reads_rewards_needs_them():
    agent = bclone.Agent(
        "learner", "", LEARNING_RATE, controller=bclone.Controller(value_learner, {"value": 0.0}, distribution=True)
    )
    with pytest.raises(bclone.InputError, match="column 'reward'"):
        bclone.evaluate(agent, task().recording(np.zeros((4, 2)), [0, 1, 1]), domain=task())


@pytest.mark.slow
def test_the_built_in_policy_is_recovered_for_continuous_actions():
    hidden = {"spin_weight": -0.6, "sin_angle_weight": 2.0, "delay": 2.5, "repeat": 0.4, "noise": 0.5}
    runs = bclone.simulate(None, "linear", hidden, domain="Pendulum-v1", runs=4)
    assert (np.abs(runs[0]["action_0"]) == 2).any()
    clone = bclone.fit(runs, agent="linear", settings=bclone.Settings(budget=150, certainty=False))
    assert {name: clone.params[name] for name in hidden} == pytest.approx(hidden, rel=0.25)
    assert bclone.evaluate(clone, runs).log_loss <= bclone.evaluate("linear", runs, params=hidden).log_loss


def test_the_built_in_policy_keeps_the_contract():
    for game in ("CartPole-v1", "FrozenLake-v1"):
        bclone.check_domain(game)
    with pytest.raises(bclone.InputError, match="would need 2,500"):
        bclone.GymDomain("taxi", TaxiEnv)


def test_a_name_in_a_file_imports_nothing(tmp_path, monkeypatch):
    (tmp_path / "stranger.py").write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(bclone.InputError, match="unknown domain"):
        bclone.simulate(agent=bclone.Profile(domain="stranger:Game-v0", agent="linear", params={}))


def test_equal_episodes_of_a_game_without_luck_all_count():
    runs = bclone.simulate(domain="FrozenLake-v1", runs=1) * 3
    assert len(bclone.fit(runs, free="repeat", settings=bclone.Settings(budget=5, certainty=False)).fit.traces) == 3


def test_the_better_model_wins_a_comparison_and_a_ranking():
    runs = choices_of(STICKY, {"beta": 4, "stick": 1.5}, 10, seed=2)
    sticky, plain = (bclone.fit(runs[:5], agent=each, domain=task(), settings=BRIEF) for each in (STICKY, SOFTMAX))
    found = bclone.evaluate(sticky, runs[5:], against=plain, domain=task())
    gaps = np.subtract(found.log_losses, bclone.evaluate(plain, runs[5:], domain=task()).log_losses)
    assert found.difference_interval == pytest.approx(scipy.stats.ttest_1samp(gaps, 0).confidence_interval())
    assert (found.compared_by, found.difference_interval[1] < 0) == ("log_loss", True)
    assert bclone.rank(runs, [SOFTMAX, STICKY], folds=2, domain=task()).best == "sticky"
    with pytest.warns(bclone.InputWarning, match="fitted to 2 of these 2 runs"):
        bclone.evaluate(sticky, runs[:2], against=plain, domain=task())


def test_a_needless_parameter_loses_the_ranking(choices):
    assert bclone.rank(choices, [STICKY, SOFTMAX], domain=task()).best == "softmax"


def test_models_without_probabilities_are_compared_by_their_score(cli):
    cli("simulate", "maze-1", "--agent", "hasty", "--runs", 4, "--out", "runs")
    found = cli("evaluate", "hasty", "runs", "--against", "cautious", "--json").json
    assert (found["compared_by"], found["difference_interval"][1] < 0) == ("score", True)
    assert "One run cannot say" in cli("evaluate", "hasty", "runs/run-001.csv", "--against", "cautious").out


@pytest.mark.slow
def test_only_the_parameter_that_varies_between_runs_is_widened():
    def widths(sticks):
        runs = [choices_of(STICKY, {"beta": 2, "stick": each}, 1, seed)[0] for seed, each in enumerate(sticks)]
        return np.ptp(list(bclone.fit(runs, agent=STICKY, domain=task()).intervals.values()), axis=1)

    beta, stick = widths([-1.5, 1.5] * 10) / widths([0] * 20)
    assert stick > 2 * beta
