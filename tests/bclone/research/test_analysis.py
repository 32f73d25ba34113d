import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure

import bclone
from bclone.core.contract.registry import get_domain
from bclone.experiments.analysis.choosers import GREEDY, SOFTMAX, STICKY, choices_of, task
from bclone.research.analysis.forecasting import forecast_next
from bclone.research.analysis.ordering import in_order
from bclone.research.analysis.pooling import pool
from bclone.research.multiple_testing import holm

ROOT = Path(__file__).parents[3]


def member(speed, error=0.01, **more):
    intervals = {"speed": (speed - 1.645 * error, speed + 1.645 * error), "fatigue": (0, 1.5)}
    return bclone.Profile(
        domain="balance",
        agent="human",
        params={"speed": speed, "fatigue": 0.1},
        free=list(intervals),
        intervals=intervals,
        **more,
    )


def members(mean, seed):
    return [member(speed) for speed in np.random.default_rng(seed).normal(mean, 0.04, 8).tolist()]


@pytest.fixture(scope="module")
def chooser():
    return bclone.fit(choices_of(STICKY, {"beta": 4, "stick": 1}, 4, seed=0), agent=STICKY, domain=task())


@pytest.fixture(autouse=True)
def _quiet(recwarn):
    """Profiles that are written by hand lack most parameters, and say so."""


def test_pooling_takes_the_errors_out_of_the_spread():
    rng = np.random.default_rng(0)
    errors = rng.uniform(0.5, 3, 600)
    found = pool(rng.normal(5, 1, 600) + errors * rng.standard_normal(600), errors, 10)
    assert (found.mean, found.spread) == pytest.approx((5, 1), abs=0.15)


def test_holm_is_as_published():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_an_unsure_fit_counts_little_and_an_open_parameter_gets_no_spread():
    found = bclone.group([member(0.30), member(0.31), member(0.32), member(0.33), member(0.7, error=0.16)])
    assert found.mean["speed"] == pytest.approx(0.315, abs=0.015)
    assert (found.undetermined, list(found.prior.spread)) == (["fatigue"], ["speed"])


def test_two_groups_differ_only_if_they_do():
    assert bclone.group(members(0.3, 1), members(0.45, 2)).differences["speed"].clear
    assert not bclone.group(members(0.3, 1), members(0.3, 2)).differences["speed"].clear


def test_a_group_serves_as_a_prior_from_the_command_line(cli):
    for number, profile in enumerate(members(0.6, 1)):
        profile.save(f"clinic/{number}.json")
    for _ in range(2):
        found = cli("group", "clinic", "--out", "clinic/group.json", "--json").json
        assert (found["players"], found["mean"]["speed"]) == (8, pytest.approx(0.6, abs=0.03))
    cli("simulate", "maze-1", "--agent", "human", "--out", "runs")
    brief = "--budget", 5, "--no-certainty", "--out", "c.json"
    used = cli("fit", "runs", "--prior", "clinic/group.json", *brief, "--json").json["fit"]["settings"]
    assert used["start"]["speed"] == used["prior"]["mean"]["speed"] == found["mean"]["speed"]
    assert "group of 'human'" in cli("fit", "runs", "--agent", "cascade", "--prior", "clinic/group.json", *brief).err
    assert "use --from" in cli("fit", "runs", "--prior", "clinic/0.json", *brief).err
    assert "left alone" in cli("group", "clinic", "--out", "clinic/0.json").err
    assert "3 players or more" in cli("group", "clinic/0.json").err


def test_the_first_format_of_a_group_opens():
    assert bclone.load_group(ROOT / "tests/formats/group-1.json").prior == bclone.Prior(
        {"speed": 0.4, "use_walls": False}, {"speed": 0.06}
    )


def test_a_player_counts_once_in_a_group(chooser):
    with pytest.raises(bclone.InputError, match="same runs"):
        bclone.group([chooser] * 3)


def days(gains):
    return {
        f"day {day}": bclone.simulate(
            None, "linear", {"angle_weight": 8 * gain, "spin_weight": gain}, domain="CartPole-v1", runs=12, seed=day
        )
        for day, gain in enumerate(gains, 1)
    }


def test_learning_is_found_only_where_it_is():
    rising = days([0.05, 0.2, 0.4, 0.7, 1.1])
    found = bclone.learning(rising, parameters=False)
    assert (found.learnt, found.forecast["performance"]["value"] > found.rows[-2]["value"]) == (True, True)
    assert "got worse" in bclone.learning(dict(reversed(rising.items())), parameters=False).text
    assert not bclone.learning(days([0.4] * 5), parameters=False).trends["performance"]["clear"]


def test_harder_levels_are_no_trend():
    levels = ["maze-1"] * 5 + ["maze-2"] * 2 + ["maze-1"] * 2 + ["maze-2"] * 5
    runs = [bclone.simulate(level, "steady", seed=seed)[0] for seed, level in enumerate(levels)]
    assert abs(np.log(runs[0].seconds / runs[-1].seconds)) > 0.2
    assert not bclone.learning(runs, by=7, parameters=False).trends["performance"]["clear"]
    with pytest.raises(bclone.InputError, match="share some levels"):
        bclone.learning(runs[:4] + runs[-4:], by=4, parameters=False)


@pytest.mark.slow
def test_a_parameter_is_followed_from_day_to_day(cli):
    bclone.register_domain(task())
    for day, beta in enumerate((1, 2.5, 4, 5.5, 7), 1):
        bclone.save(choices_of(SOFTMAX, {"beta": beta}, 4, seed=day), f"day-{day}")
    found = cli("learning", *(f"day-{day}" for day in range(1, 6)), "--plot", "l.png", "--json").json
    assert (found["trends"]["beta"]["clear"], found["trends"]["beta"]["change"]) == (True, pytest.approx(6, abs=1.5))
    assert Path("l.png").exists()


def test_a_forecast_follows_a_trend_and_ignores_noise():
    times, errors = np.arange(6), np.full(6, 0.05)
    assert forecast_next(times * 1.0, errors, times, 6).value == pytest.approx(5.8, abs=0.3)
    steady = forecast_next(np.array([1, -1, 1, -1, 1, -1.0]), errors, times, 6)
    assert abs(steady.value) < 0.5
    assert steady.low < -1 < 1 < steady.high


@pytest.mark.slow
def test_recovery_reports_error_coverage_and_confusion():
    population = bclone.Prior({"beta": 4, "epsilon": 0.3}, {"beta": 1.5, "epsilon": 0.1})
    size = {"players": 3, "runs": 6, "settings": bclone.Settings(budget=30)}
    found = bclone.recover([SOFTMAX, GREEDY], domain=task(), population=population, workers=2, **size)
    assert found.confusion == {"softmax": {"softmax": 3, "greedy": 0}, "greedy": {"softmax": 0, "greedy": 3}}
    assert 0 < found.summary[0]["error"] < 1
    assert len(bclone.plot_recovery(found, "beta", Figure().add_subplot()).collections[0].get_segments()) == 3
    assert [text.get_text() for text in bclone.plot_recovery(found, ax=Figure().add_subplot()).texts] == list("3003")


def test_results_become_tables(chooser):
    table = bclone.to_pandas({"a": chooser, "b": chooser}).set_index(["name", "parameter"])
    assert tuple(table.loc[("b", "beta"), ["low", "high"]]) == chooser.intervals["beta"]
    assert bclone.to_pandas(chooser, "draws").shape == (400, 2)
    (game,) = bclone.simulate(domain="quest")
    assert bclone.to_pandas(game)["event"].iloc[[0, -1]].tolist() == ["start", "end"]
    with pytest.raises(bclone.InputError, match="Did you mean 'draws'"):
        bclone.to_pandas(chooser, "draw")


def test_arviz_data_says_what_its_draws_are(chooser):
    posterior = bclone.to_arviz(chooser).posterior
    assert (posterior.attrs["draws_are"], posterior["beta"].shape) == ("posterior", (4, 100))
    assert bclone.to_arviz(chooser.model_copy(update={"samples": {}})).posterior.attrs["draws_are"] == "bootstrap"


def test_arviz_gets_chains_in_their_order_and_the_likelihood_of_each_run(chooser):
    runs = choices_of(STICKY, {"beta": 4, "stick": 1}, 4, seed=0)
    data = bclone.to_arviz(chooser, runs)
    beta, shuffled = data.posterior["beta"].values, np.array(chooser.samples["beta"])
    assert np.abs(np.diff(beta)).mean() < 0.9 * np.abs(np.diff(shuffled)).mean()
    params = {name: float(data.posterior[name][2, 7]) for name in chooser.samples}
    losses = bclone.evaluate(STICKY, runs, params=params, domain=task()).log_losses
    assert data.log_likelihood["runs"][2, 7].values == pytest.approx(-np.multiply(losses, [len(r) - 1 for r in runs]))
    assert bclone.to_arviz(chooser.model_copy(update={"chain_order": []})).posterior["beta"].shape == (1, 400)


def test_an_extra_fails_only_on_use(chooser, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(bclone.InputError, match=r"\[pandas\]"):
        bclone.to_pandas(chooser)


@pytest.mark.parametrize("plot", ["plot_fit", "plot_checks", "plot_tradeoffs"])
def test_a_plot_draws_on_the_given_axes(plot, chooser):
    axes = Figure().add_subplot()
    assert getattr(bclone, plot)(chooser, ax=axes) is axes
    assert axes.has_data()
    assert "simulated" in axes.get_title()


def test_a_notebook_shows_a_profiles_text_as_text(chooser):
    page = chooser.model_copy(update={"findings": ["<script>"]})._repr_html_()
    assert ("&lt;script&gt;" in page, f"{chooser.params['beta']:.3g}" in page) == (True, True)


@pytest.mark.parametrize(
    "labels",
    [
        ["day-2", "day-10"],
        ["9.0", "10.0"],
        ["-1", "1"],
        ["2026-01-31", "2026-02-01"],
        ["day8", "day11"],
        ["28-09-2026", "20-10-2026", "12-11-2026", "04-12-2026"],
        ["12/28/2026", "1/4/2027"],
        ["2026-9-28", "2026-10-2"],
        ["visit 28.09.2026", "visit 04.12.2026"],
        ["28 Sep 2026", "4 December 2026"],
        ["28092026", "04122026"],
        ["01-02-2026", "01-03-2026"],
        ["28-09", "20-10"],
        ["1-9", "1-10", "2-1"],
        ["28-09-2026 9.30", "28-09-2026 14.00"],
    ],
)
def test_periods_are_put_in_their_own_order(labels):
    assert in_order(labels[::-1]) == labels
    assert in_order(["before", "after"]) == ["before", "after"]


@pytest.mark.parametrize("labels", [["01-02-2026", "02-01-2026"], ["28-09-26", "20-10-26"], ["12-01", "20-12"]])
def test_dates_that_give_two_orders_are_asked_about(labels):
    with pytest.raises(bclone.InputError, match=r"which came first.*year-month-day"):
        in_order(labels)


def simulated_run(seconds, outcome="won"):
    """A ball that rolls a little way from the start of maze-1."""
    t = np.linspace(0, seconds, 100)
    x, y = (bclone.simulate("maze-1", "steady")[0][name][0] for name in "xy")
    meta = {"level": "maze-1", "outcome": outcome, "player": "simulated"}
    return bclone.Trace(t, {"x": x + t / 2000, "y": y + np.sin(t * seconds) / 200}, meta=meta)


@pytest.mark.parametrize("options", [[], ["--by", 3]])
def test_folders_named_by_day_and_month_are_followed_in_order_of_time(cli, options):
    folders = {"28-09-2026": 20, "20-10-2026": 16, "12-11-2026": 13, "04-12-2026": 10}
    for folder, seconds in folders.items():
        bclone.save([simulated_run(seconds * factor) for factor in (0.97, 1, 1.03)], folder)
    found = cli("learning", *sorted(folders), *options, "--no-parameters", "--json").json
    assert [row["value"] for row in found["rows"]] == pytest.approx(list(folders.values()), rel=0.02)
    assert found["learnt"]


def test_a_player_who_learns_to_lose_less_has_improved():
    runs = [simulated_run(10 + number / 20, "won" if number % 6 <= number // 6 else "fell") for number in range(36)]
    found = bclone.learning(runs, by=6, parameters=False)
    assert [row["runs"] for row in found.rows] == [6] * 6
    assert found.learnt


def test_a_game_that_scored_nothing_counts(monkeypatch):
    game = get_domain("navigator")
    monkeypatch.setattr(game, "game_of", lambda score: SimpleNamespace(score=score))
    assert game.skill_in([-50, 0, 200]).values == [-50, 0, 200]


def test_recorded_rewards_count_even_if_random_play_never_met_them():
    game = get_domain("MountainCar-v0")
    run = game.recording(np.zeros((3, 2)), [0, 0], rewards=[-1, 100])
    assert game.skill_in([run]) == ("the return", [99], 1)


def test_a_prior_of_another_kind_is_refused(chooser):
    with pytest.raises(bclone.InputError, match="not a Profile"):
        bclone.fit([], prior=chooser)
