"""What a profile means when it is opened: its clone, and the faults that it may have."""

import json
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.core.clones.resolving import find_clone

HASTY = {"speed": 0.9, "corner_slowing": 0.0, "noise": 0.3, "hole_value": 0.0, "hole_radius": 0.0}


@pytest.fixture(scope="module")
def fitted():
    return bclone.fit(bclone.simulate("maze-6", "steady", runs=3), agent="steady", free="speed,noise")


def saved(profile, change=lambda content: None, name="p.json"):
    content = json.loads(profile.model_dump_json())
    change(content)
    Path(name).write_text(json.dumps(content))
    return name


@pytest.mark.parametrize("of_the_release", [False, True])
def test_edited_values_play_and_the_draws_are_set_aside(cli, fitted, of_the_release):
    def edit(content):
        content["params"] |= HASTY
        if of_the_release:
            del content["fit"]["params"], content["models"]

    found = cli("preview", saved(fitted, edit), "maze-9", "--json").json
    assert found["win_rate"] == bclone.preview("steady", "maze-9", HASTY).win_rate < 0.5
    assert "set aside" in found["warnings"][0]
    cli("report", "p.json", "--out", "r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    assert "edited after its fit" in page
    assert fitted.verdict.text in bclone.report(fitted)
    assert fitted.verdict.text not in page
    assert find_clone(fitted).notes == ()


def test_an_interrupted_profile_says_so_wherever_it_is_used(cli, fitted):
    saved(fitted, lambda content: content["fit"].update(stopped="interrupted"))
    bclone.save(bclone.simulate(), "runs")
    for command in (
        "simulate --agent p.json",
        "evaluate p.json runs",
        "preview p.json maze-1",
        "params --agent p.json",
    ):
        result = cli(*command.split())
        assert "interrupted" in result.out + result.err
    cli("report", "p.json", "--out", "r.html")
    assert "interrupted" in Path("r.html").read_text(encoding="utf-8")


def test_a_replaced_profile_stays_recoverable(cli, fitted):
    before = Path(saved(fitted, lambda content: content.update(player="p07", simulated=False))).read_bytes()
    bclone.save(bclone.simulate(), "runs")
    command = "fit", "runs", "--budget", 5, "--no-certainty", "--out", "p.json"
    assert "profile of p07, which is kept as p.json.1.bak" in cli(*command).err
    assert cli(*command).err == ""
    cli(*command, "--seed", 1)
    assert sorted(file.name for file in Path().glob("*.bak")) == ["p.json.1.bak", "p.json.2.bak"]
    assert Path("p.json.1.bak").read_bytes() == before


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        (lambda content: content["params"].pop("gain"), 0, "no value for gain"),
        (lambda content: content["intervals"].update(speed=[np.nan, 1]), 2, "intervals.speed"),
        (lambda content: content["intervals"].update(speed=[0.5, 0.2]), 2, "lower end"),
        (lambda content: content["draws"]["speed"].pop(), 2, "draws are damaged"),
        (lambda content: content["draws"].update(speed=[np.nan] * 40), 2, "out of bounds"),
        (lambda content: content["draws"].update(sped=[0.3] * 40), 2, "Did you mean 'speed'"),
    ],
)
def test_a_damaged_profile_gets_a_warning_or_a_refusal(cli, fitted, change, code, cause):
    result = cli("simulate", "--agent", saved(fitted, change))
    assert (result.code, cause in result.err) == (code, True)


def test_an_endless_simulation_is_refused(cli):
    assert "from 1 to 1,000,000" in cli("simulate", "--runs", 10**12).err


def test_an_outlook_includes_the_doubt_of_the_fit():
    draws = {name: [value, 0.1 if name == "speed" else 0.02] * 10 for name, value in HASTY.items()}
    draws |= {"hole_value": [0.0, 14.0] * 10, "hole_radius": [0.0, 1.0] * 10, "speed": [0.9, 0.3] * 10}
    found = bclone.outlook(bclone.Profile(domain="balance", agent="human", params={}, draws=draws), "maze-9")
    assert found.win_interval[0] < 0.2 < found.win_rate < 0.8 < found.win_interval[1]


def test_a_mixture_plays_each_model_and_draw_by_its_weight():
    mixture = bclone.Profile(
        domain="balance",
        agent="human",
        params=HASTY,
        draws={"speed": [0.9, 0.2]},
        draw_weights=[1, 0],
        models={"human": 0.75, "cascade": 0.25},
        other_models=[{"agent": "cascade", "params": {}}],
    )
    draws = find_clone(mixture).draws
    assert [draw.agent.name for draw in draws].count("cascade") == len(draws) / 4
    assert {draw.params["speed"] for draw in draws if draw.agent.name == "human"} == {0.9}
    alone = bclone.preview("human", "maze-9", HASTY, runs=2000).win_rate
    assert bclone.preview(mixture, "maze-9", runs=2000).win_rate == pytest.approx(0.25 + 0.75 * alone, abs=0.03)
