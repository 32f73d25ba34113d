import json

import numpy as np
import pytest

import bclone
from bclone.controllers.playground.space import CHILD, EXTENDED
from bclone.core.contract.registry import get_domain
from bclone.core.seeds import stream
from bclone.experiments.playground.runs import individuality, play
from bclone.games.playground.casts import load_cast
from bclone.games.playground.domain import _mirrored, run
from bclone.games.playground.measures import activity_counts, rewards, shares
from bclone.inference.optimizers.box import random_params
from bclone.studio.games.playground import PlaygroundSession
from bclone.studio.games.session import Opening

GAME = get_domain("playground")
PERSONALITY = 'domain = "playground"\nagent = "child"\n[params]\n'


def test_learning_beats_chance_and_case_1_gives_up_insults():
    learnt, chance = (play(1, {"adaptation": flag}, 0) for flag in (True, False))
    assert rewards(learnt).mean() > rewards(chance).mean() + 0.2
    assert individuality(learnt) > individuality(chance)
    assert shares(activity_counts(learnt).sum(axis=(0, 1)))[1] < 0.15


def test_the_forecast_gives_the_teachers_true_chances():
    numbers = CHILD.space.numbers(CHILD.space.defaults | CHILD.presets["case-3"])
    forecast = GAME.forecast(CHILD, play(3, {}, 0), "choices", 1, 0)
    chances = forecast.predict(numbers)
    assert chances.sum(axis=1) == pytest.approx(1)
    for chance in (0.1, 0.3, 0.6, 0.9):
        assert forecast.recorded[np.isclose(chances, chance)].mean() == pytest.approx(chance, abs=0.03)


@pytest.mark.parametrize("agent", [CHILD, EXTENDED])
def test_the_forecast_follows_the_law_by_which_a_child_plays(agent):
    """One who never passes over what she prefers picks nothing that the forecast rules out."""
    cast, rng = load_cast("alike").model_copy(update={"ticks": 1500}), stream(1, "children")
    for seed in range(12):
        drawn = random_params(agent.space, agent.space.main, rng) | {"adaptation": True, "back_off": seed % 4}
        numbers = agent.space.numbers({name: drawn[name] for name in agent.space})
        numbers[list(agent.space).index("tau")] = 0
        forecast = GAME.forecast(agent, run(numbers, cast, seed), "choices", 1, 0)
        chances = forecast.predict(numbers)
        assert (chances * forecast.recorded).sum(axis=1).min() > 0.3
        assert (chances == 1).any()


def test_one_child_is_cloned_without_her_personality_and_described():
    (mixed,) = bclone.simulate("case-5", domain=GAME)
    with pytest.raises(bclone.InputError, match="child:Anna"):
        bclone.fit(mixed)
    hidden = GAME.game_of(GAME.prepare(mixed, load_cast("Chloe")))
    assert (hidden.focus, hidden.cast.children[2].personality) == ([2], None)
    profile = bclone.fit(mixed, level="Chloe", free="goals", settings=bclone.Settings(budget=500, certainty=False))
    assert (profile.params["insult_everyone"], profile.params["be_insulted"]) == ("want", "avoid")
    assert "not to be insulted" in profile.further_findings[0]


def test_personality_and_yard_files_of_format_1(request):
    folder = request.config.rootpath / "tests/formats"
    assert bclone.load_profile(folder / "personality-1.toml").params["meet_everyone"] == "want"
    cast = load_cast(folder / "yard-1.toml")
    (stored,) = bclone.load(folder / "playground-trace-1.jsonl")
    assert GAME.game_of(GAME.prepare(stored, load_cast("child:Twin 2"))).focus == [2]
    assert (cast.names, cast.params_of("personality-1.toml")["tau"]) == (["Ada", "Twin 1", "Twin 2", "Zoe"], 0.2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PERSONALITY + 'make_frends = "want"', "Did you mean 'make_friends'"),
        (PERSONALITY + 'make_friends = "yes"', "absent, want, avoid"),
        (PERSONALITY + "tau = 2", "out of bounds"),
        (PERSONALITY + "make_friends = want", "line 4"),
        ("tau = 0.2\n" + PERSONALITY, "tau: there is no such key"),
    ],
)
def test_a_damaged_personality_is_named(cli, tmp_path, text, cause):
    (tmp_path / "shy.toml").write_text(text)
    (tmp_path / "yard.toml").write_text('[[children]]\nname = "Shy"\ncount = 3\npersonality = "shy.toml"')
    for arguments in (("--agent", "shy.toml"), ("yard.toml", "--domain", "playground")):
        done = cli("simulate", *arguments)
        assert (done.code, cause in done.err, "shy.toml" in done.err) == (2, True, True), done.err


def test_a_persons_run_replays_wherever_it_is_stopped():
    session = PlaygroundSession(Opening(player="p", level="alike"), None)
    for _ in range(70):
        asked = (session.view()["asks"] or {}).get("for")
        order = {"activity": {"event": "wait"}, "reply": {"event": "reply", "how": "agree"}}.get(asked)
        session.act(json.dumps({"order": order and order | {"child": "Anna"}}))
        assert all(0 in (each["speaker"], each["listener"]) for each in session.view()["talk"])
        if kept := session.trace():
            assert GAME.read(kept).focus == [0]
    assert kept


def test_a_mirrored_child_has_the_same_leanings_and_other_choices():
    params = CHILD.space.defaults | CHILD.presets["case-3"] | {"be_happy": "want"}
    runs = [GAME.write(run(CHILD.space.numbers(params), load_cast("alike").model_copy(update={"ticks": 1200}), 0))]
    batch = np.array([CHILD.space.numbers(each) for each in (params, params | _mirrored(params))])
    leanings, choices = (
        GAME.objective(CHILD, runs, bclone.Fitness({signal: 1}), 0).score(batch).mean(axis=1)
        for signal in ("leanings", "choices")
    )
    assert leanings[0] == pytest.approx(leanings[1], abs=0.002)
    assert choices[0] < choices[1] - 0.3


@pytest.mark.parametrize("ticks", [16, 1200])
def test_the_teacher_herself_is_not_called_a_poor_clone(ticks):
    runs = bclone.simulate(load_cast("alike").model_copy(update={"ticks": ticks}), domain=GAME, runs=3)
    verdict = bclone.fit(runs, free="attraction", settings=bclone.Settings(budget=20)).verdict
    assert verdict.grade != "poor"
    assert verdict.error == pytest.approx(verdict.clone_to_clone, rel=0.3)
