import random

import numpy as np
import pytest

import bclone
from bclone.inference.optimizers.box import Box
from bclone.inference.optimizers.mutations import MUTATIONS
from bclone.inference.optimizers.registry import OPTIMIZERS
from bclone.inference.optimizers.stopping import Status, Stopping

MIXED = [
    bclone.real("a", -2, 2, 0, "", "a"),
    bclone.real("b", 0, 10, 1, "", "b"),
    bclone.integer("n", 0, 9, 0, "", "n"),
    bclone.boolean("flag", False, "flag"),
    bclone.choice("pick", ("x", "y", "z"), "x", "pick"),
]
BEST = np.array([0.7, 6, 7, 1, 2])
every_optimizer = pytest.mark.parametrize("name", OPTIMIZERS)


def bowl(numbers):
    return (((numbers - BEST[: numbers.shape[1]]) / [4, 10, 9, 1, 2][: numbers.shape[1]]) ** 2).sum(axis=1)


def minimise(name, parameters=MIXED, cost=bowl, budget=2000, seed=0, **options):
    box = Box(parameters)
    optimizer = OPTIMIZERS[name](box, np.full(len(box), 0.1), seed, options)
    while budget > 0:
        points = optimizer.ask()
        assert ((points >= 0) & (points <= 1)).all()
        optimizer.tell(cost(box.numbers(points)))
        budget -= len(points)
    return box.numbers(optimizer.best), optimizer.best_score


@every_optimizer
def test_it_solves_a_mixed_problem(name):
    best, score = minimise(name)
    assert best[3:].tolist() == [1, 2]
    assert score < (0.05 if name == "random" else 0.002)


@every_optimizer
@pytest.mark.parametrize("parameter", [MIXED[0], MIXED[3]])
def test_one_dimension_is_enough(name, parameter):
    assert minimise(name, [parameter], budget=500)[0][0] == pytest.approx(0.7, abs=0.31)


@every_optimizer
def test_a_seed_repeats_and_global_generators_are_left_alone(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = random.getstate(), str(np.random.get_state())  # noqa: NPY002
    first, again, other = (minimise(name, budget=200, seed=seed)[0].tolist() for seed in (0, 0, 1))
    assert first == again != other
    assert (random.getstate(), str(np.random.get_state())) == before  # noqa: NPY002
    assert not list(tmp_path.iterdir())


@every_optimizer
def test_failures_rank_last(name):
    best, score = minimise(name, cost=lambda numbers: np.where(numbers[:, 0] > 0, np.nan, bowl(numbers)))
    assert best[0] <= 0
    assert np.isfinite(score)


@pytest.mark.parametrize("kind", MUTATIONS)
def test_every_mutation_makes_progress(kind):
    assert minimise("mu-plus-lambda", mutation=kind)[1] < 0.4 < bowl(Box(MIXED).numbers(np.full((1, 5), 0.1)))


def test_cma_restarts_out_of_a_local_minimum():
    def two_wells(numbers):
        return np.minimum(1 + 50 * (numbers[:, 0] + 1.6) ** 2, 10 * (numbers[:, 0] - 1) ** 2)

    assert minimise("cma", MIXED[:1], two_wells, step=0.005, budget=4000)[0][0] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ("target=0.5", "target=0.4"),
        ("generations=20", "generations=21"),
        ("seconds=3", "seconds=4"),
        ("flat=0.1", "flat=0.09"),
        ("deviation=0.5", "deviation=0.4"),
        ("gap=1", "gap=0.9"),
        ("cluster=0.11", "cluster=0.09"),
        ("target=0.5,gap=1", "target=0.5,gap=0.9"),
    ],
)
def test_stopping_rules(holds, fails):
    status = Status(error=0.5, seconds=3)
    for generation in range(20):
        status.add(np.array([[0.4], [0.6]] * 5), np.array([1.0, 2.0] * 5), 1 - 0.01 * generation)
    assert Stopping([fails]).reason(status) is None
    assert Stopping([fails, holds]).reason(status) == holds


def test_an_exact_fit_ends_in_the_middle_of_a_slanted_plateau():
    class Slant(bclone.Domain):
        name, optimizer = "slant", "coordinates"
        signals = {"miss": ("miss",)}  # noqa: RUF012
        agents = {"a": bclone.Agent("a", "A", bclone.Space(*(bclone.real(name, 0, 1, 0, "", name) for name in "xy")))}  # noqa: RUF012

        def play(self, agent, params, level, seed, engine):
            x, y = params["x"], params["y"]
            return bclone.Trace([0, 1], {"miss": [max(abs(x - y) - 0.15, 0.8 - x - y, x + y - 1.6, 0)] * 2})

    runs = bclone.simulate(params={"x": 0.5, "y": 0.5}, domain=Slant())
    profile = bclone.fit(runs, domain=Slant(), settings=bclone.Settings(certainty=False))
    assert (profile.error, profile.params) == (0, pytest.approx({"x": 0.6, "y": 0.6}, abs=0.08))
