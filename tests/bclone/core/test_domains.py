from functools import cache

import numpy as np
import pytest

import bclone
from bclone.core.contract.registry import domain_names, get_domain
from bclone.inference.optimizers.registry import OPTIMIZERS


class Spring(bclone.Domain):
    """The least that an outside game must write."""

    name = "spring"
    signals = {"height": ("height",)}  # noqa: RUF012
    agents = {  # noqa: RUF012
        "swing": bclone.Agent(
            "swing",
            "Swings",
            bclone.Space(bclone.real("size", 0, 2, 1, "m", "Size"), bclone.boolean("upside_down", False, "Flip")),
        )
    }

    def play(self, agent, params, level, seed, engine):
        t = np.linspace(0, 2, 21)
        return bclone.Trace(t, {"height": params["size"] * np.sin(t) * (-1 if params["upside_down"] else 1)})


@pytest.mark.parametrize("domain", [*domain_names(), Spring()])
def test_the_contract(domain):
    bclone.check_domain(domain)


# For each game: a short level, a parameter, its hidden value, and where the search starts.
TASKS = {
    "balance": ("maze-1", "cascade", "tilt_p", 9, 2),
    "tracking": ("follow", "tracker", "gain", 6, 1),
    "navigator": ("navigator-level-1.toml", "goal", "reaction_delay", 2, 0),
    "playground": ("yard-1.toml", "child", "tau", 0.05, 0.9),
    "quest": ("full", "scripted", "distance_weight", 0.2, 0),
}


@cache
def recordings(domain, formats):
    level, agent, name, hidden, _ = TASKS[domain]
    return bclone.simulate(formats / level if "." in level else level, agent, {name: hidden}, domain=domain, runs=2)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("domain", domain_names())
@pytest.mark.slow
def test_every_optimizer_improves_on_its_start_in_every_game(domain, optimizer, request):
    _, agent, name, _, start = TASKS[domain]
    runs, settings = (
        recordings(domain, request.config.rootpath / "tests/formats"),
        bclone.Settings(optimizer, budget=90, certainty=False),
    )
    profile = bclone.fit(runs, agent=agent, free=name, params={name: start}, settings=settings, workers=1)
    assert (profile.domain, profile.free, profile.fit.settings["optimizer"]) == (domain, [name], optimizer)
    assert 0 < profile.evaluations <= 90
    assert bclone.evaluate(profile, runs).score < bclone.evaluate(agent, runs, params={name: start}).score


def test_the_checker_catches_an_unseeded_game():
    class Unseeded(Spring):
        def play(self, agent, params, level, seed, engine):
            return bclone.Trace([0, 1], {"height": np.random.default_rng().random(2)})

    with pytest.raises(AssertionError, match="one seed must give one run"):
        bclone.check_domain(Unseeded())


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_an_outside_game_is_fitted_by_every_optimizer(optimizer):
    runs = bclone.simulate(params={"size": 1.4, "upside_down": True}, domain=Spring())
    profile = bclone.fit(runs, domain=Spring(), settings=bclone.Settings(optimizer, budget=500))
    assert profile.params == {"size": pytest.approx(1.4, abs=0.05), "upside_down": True}


def test_an_outside_game_works_on_the_command_line(cli, monkeypatch):
    monkeypatch.setattr("bclone.core.contract.registry._loaded", {})
    bclone.register_domain(Spring())
    cli("simulate", "--domain", "spring", "--set", "size=0.5", "--out", "runs")
    fitted = cli("fit", "runs", "--out", "p.json", "--json").json
    assert fitted["params"]["size"] == pytest.approx(0.5, abs=1e-3)
    assert cli("evaluate", "p.json", "runs", "--json").json["error"] < 1e-3


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
@pytest.mark.parametrize("strict", [False, True])
def test_compiled_whole_run_scores_equal_the_plain_ones(scripted_run, distance, strict):
    game = get_domain("balance")
    agent, fitness = game.agents["cascade"], bclone.Fitness({"ball": 1, "tilt": 0.3}, distance, strict=strict)
    recordings = [
        game.prepare(run, None) for run in (scripted_run, *bclone.simulate("maze-5", "cascade"), scripted_run)
    ]
    batch = np.array([agent.space.numbers(agent.space.defaults | preset) for preset in agent.presets.values()])
    plain = bclone.Domain.objective(game, agent, recordings, fitness, 0).score(batch)
    assert game.objective(agent, recordings, fitness, 0).score(batch) == pytest.approx(plain, abs=1e-9)


def test_windows_are_exact_at_the_truth_through_wall_contacts():
    game, truth = get_domain("balance"), {"use_walls": True, "tilt_p": 15, "dead_time": 0.1}
    agent = game.agents["cascade"]
    recordings = [game.prepare(bclone.simulate(level, "cascade", truth)[0], None) for level in ("maze-2", "maze-3")]
    objective = game.objective(agent, recordings, bclone.Fitness({"ball": 1, "tilt": 1}, window=0.5), 0)
    right, wrong = objective.score(np.array([agent.space.numbers(agent.space.defaults | p) for p in (truth, {})]))
    assert right.max() < 1e-9 < 0.01 < wrong.mean()
