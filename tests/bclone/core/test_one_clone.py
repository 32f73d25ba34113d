"""Every command means the same by "the clone"."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import bclone

RECKLESS = {"speed": 0.9, "corner_slowing": 0.0, "noise": 0.3, "hole_value": 0.0, "hole_radius": 0.0}
STUDY = """
seeds = 1
levels = ["maze-1"]
unseen = ["maze-3"]
budgets = [10]
[teachers.patient]
agent = "clone.json"
[learners.cascade]
free = "tilt_p"
"""


@pytest.fixture(scope="module")
def runs():
    return [run for level in ("maze-3", "maze-6") for run in bclone.simulate(level, "cautious", runs=2)]


@pytest.fixture(scope="module")
def alone(runs):
    return bclone.fit(runs, agent="flexible")


def behind_a_reckless_model(profile):
    second = profile.model_dump(include={"agent", "params", "draws"})
    first = {"agent": "human", "params": RECKLESS, "draws": {"speed": [0.8, 0.9]}, "free": ["speed"]}
    stored = profile.model_dump() | first | {"other_models": [second], "models": {"human": 0, "flexible": 1}}
    stored["fit"] |= {"params": RECKLESS, "settings": {"start": RECKLESS}}
    return bclone.Profile(**stored | {"intervals": {"speed": (0.8, 0.9)}, "undetermined": [], "doubts": {}})


@pytest.mark.parametrize(
    "command",
    [
        "simulate maze-9 --agent clone.json --runs 30",
        "simulate maze-9 --agent clone.json --runs 30 --set use_walls=true",
        "evaluate clone.json runs --against hasty",
        "evaluate hasty runs --against clone.json",
        "check clone.json runs",
        "rank runs --agent clone.json --agent human --folds 2",
        "fit runs --agent clone.json --no-certainty --out new.json",
        "params --agent clone.json",
        "route maze-9 --agent clone.json",
        "preview clone.json maze-9",
        "audience clone.json maze-9 --runs 80",
        "design clone.json --count 1 --out levels",
        "design clone.json --series 0.8,0.6 --out levels",
        "catalogue clone.json --plays 1000 --columns 2 --rows 2 --out levels",
        "coach clone.json --out next.toml",
        "embed clone.json maze-9 --language csharp --out game",
        "study study.toml --workers 1 --out results",
    ],
)
@pytest.mark.usefixtures("short_search")
@pytest.mark.slow
def test_a_model_without_weight_changes_no_command(cli, monkeypatch, tmp_path, runs, alone, command):
    results = []
    for name, profile in (("alone", alone), ("mixed", behind_a_reckless_model(alone))):
        bclone.save(runs, tmp_path / name / "runs")
        monkeypatch.chdir(tmp_path / name)
        profile.save("clone.json")
        Path("study.toml").write_text(STUDY)
        done = cli(*command.split(), "--json")
        assert done.code == 0, done.err
        written = [file.read_text() for file in sorted(Path().glob("[gl]*/*")) if file.suffix in (".cs", ".toml")]
        results.append((done.json, written))
    assert results[0] == results[1]


def test_no_value_of_a_model_without_weight_is_shown(cli, runs, alone):
    mixed = behind_a_reckless_model(alone)
    assert "speed" not in f"{mixed} {mixed!r} {mixed._repr_html_()}"
    assert "'flexible' (100%)" in repr(mixed)
    tables = [bclone.to_pandas(each)[["model", "parameter", "value"]] for each in (alone, mixed)]
    assert tables[0].equals(tables[1])
    assert bclone.to_pandas(mixed, "draws").equals(bclone.to_pandas(alone, "draws"))
    assert "speed" not in bclone.to_arviz(mixed).posterior
    assert "speed" not in " ".join(each.get_text() for each in bclone.plot_fit(mixed).get_yticklabels())
    page = bclone.report(mixed, runs)
    assert "No values are given" in page
    assert "[speed]" not in page


def as_other_players(profile, count, **changes):
    def player(number):
        stored = profile.model_dump()
        stored["fit"]["traces"] = [{"sha256": str(number), "seconds": 1}]
        return bclone.Profile(**stored | {key: value(number) for key, value in changes.items()})

    return list(map(player, range(count)))


def test_a_group_is_of_the_model_that_plays_and_still_guides_a_search(alone, tmp_path):
    found = bclone.group(as_other_players(behind_a_reckless_model(alone), 3))
    assert (found.agent, "speed" in found.mean) == ("flexible", False)
    assert found.mean["gaze"] == pytest.approx(alone.params["gaze"])
    found.save(tmp_path / "group.json")
    assert bclone.load_group(tmp_path / "group.json").prior.mean.keys() == {"speed"}
    assert bclone.group(as_other_players(behind_a_reckless_model(alone), 3), agent="human").agent == "human"


def test_values_on_a_bound_do_not_make_a_group_certain(alone):
    holds = [0.0] * 10 + [0.1, 0.15, 0.2, 0.25, 0.3]
    common = alone.model_copy(update={"agent": "human", "free": ["hold"], "draws": {}, "models": {}})
    common = common.model_copy(update={"fit": common.fit.model_copy(update={"params": {}}), "undetermined": []})
    members = as_other_players(common, 15, params=lambda n: {"hold": holds[n]})
    members = [
        each.model_copy(
            update={
                "intervals": {"hold": (max(hold - 0.02, 0), hold + (0.02 if hold else 1e-5))},
                "fit": each.fit.model_copy(update={"params": {"hold": hold}}),
            }
        )
        for each, hold in zip(members, holds, strict=True)
    ]
    assert (bclone.group(members).undetermined, bclone.group(members).prior.spread) == (["hold"], {})
    fewer = bclone.group(members[7:])
    assert fewer.spread["hold"] > 0.05
    assert fewer.mean["hold"] == pytest.approx(sum(holds[7:]) / 8, abs=0.04)
    assert bclone.group(members[:10], members[10:]).differences["hold"].clear
    assert fewer.mean_intervals["hold"][0] >= 0


@pytest.fixture
def half_reckless():
    careful = {"speed": 0.25, "corner_slowing": 0.6, "noise": 0.02, "hole_value": 14.0, "hole_radius": 1.0}
    draws = {name: [careful[name], value] for name, value in RECKLESS.items()}
    return bclone.Profile(domain="balance", agent="human", params=careful, draws=draws, calibrated=True)


def test_single_runs_are_as_fair_a_sample_as_many(half_reckless):
    singly = [bclone.simulate("maze-9", half_reckless, seed=seed, workers=1)[0] for seed in range(200)]
    together = bclone.simulate("maze-9", half_reckless, runs=200)
    rates = [np.mean([run.meta["outcome"] == "won" for run in runs]) for runs in (singly, together)]
    previewed = np.mean([bclone.preview(half_reckless, "maze-9", runs=1, seed=seed).win_rate for seed in range(200)])
    assert 0.3 < rates[1] < 0.7
    assert [rates[0], previewed] == pytest.approx([rates[1]] * 2, abs=0.12)


def test_an_outlook_is_a_preview(alone):
    one, other = bclone.preview(alone, "maze-9"), bclone.outlook(alone, "maze-9")
    assert (other.win_rate, other.win_interval, other.warnings) == (one.win_rate, one.win_interval, one.warnings)
    assert other.level == "maze-9"
    assert bclone.preview("scripted", "map-1", domain="quest", runs=4).unit == "turns"


@pytest.mark.parametrize(
    "command",
    [
        "preview clone.json maze-9",
        "audience clone.json maze-9",
        "audience clone.json steady maze-9",
        "embed clone.json maze-9 --language csharp --out game",
    ],
)
@pytest.mark.slow
def test_whatever_uses_a_clone_carries_its_doubts(cli, alone, command):
    poor = alone.verdict.model_copy(update={"grade": "poor"})
    alone.model_copy(update={"verdict": poor, "experience": {"seconds_near_holes": 0}}).save("clone.json")
    done = cli(*command.split())
    assert "is poor" in done.out + done.err
    assert "never showed play near holes" in done.out + done.err
    assert command.startswith("embed") or "90% interval" in done.out
    assert "is poor" in cli("simulate", "--agent", "clone.json").err


@pytest.mark.slow
def test_a_study_measures_the_default_fit_beside_each_model(tmp_path, runs):
    bclone.save(runs, tmp_path / "runs")
    study = tmp_path / "study.toml"
    study.write_text(
        'seeds = 1\nbudgets = [30]\n[teachers.p]\ntraces = ["runs"]\n[learners.default]\n[learners.human]\n'
    )
    trials = bclone.run_study(study, workers=1).trials
    assert [set(trial["models"]) for trial in trials] == [{"human", "flexible"}, {"human"}]
    study.write_text("[teachers.cautios]\n")
    with pytest.raises(bclone.InputError, match="Did you mean 'cautious'"):
        bclone.run_study(study, workers=1)


@pytest.mark.slow
def test_fit_many_refits_what_changed(cli, runs):
    for name in "ab":
        bclone.save(runs[:2], name)
    command = "fit-many", "a", "b", "--agent", "flexible", "--workers", 1, "--out", "clones"
    assert "not good: a (" in cli(*command).out
    assert cli(*command, "--json").json["skipped"] == ["a", "b"]
    bclone.save(runs[2], "a")
    assert cli(*command, "--json").json["skipped"] == ["b"]
    assert len(json.loads(Path("clones/a.json").read_text())["fit"]["traces"]) == 3
    Path("clones/b.json").write_text("")
    assert cli(*command, "--json").json["skipped"] == ["a"]
    assert cli(*command, "--set", "gaze=1", "--json").json["skipped"] == []


def test_arguments_in_the_wrong_place_are_named(cli, runs, alone):
    bclone.save(runs, "runs")
    Path("clones").mkdir()
    alone.save("clone.json")
    shutil.copy("clone.json", "clones")
    assert "is a level" in cli("preview", "maze-1", "clone.json").err
    assert "The agent comes first" in cli("evaluate", "runs", "clone.json").err
    assert "The agent comes first" in cli("check", "runs", "human").err
    with pytest.raises(bclone.InputError, match="The agent comes first"):
        bclone.evaluate(runs, alone)
    assert cli("preview", "clones", "maze-1", "--json").json == cli("preview", "clone.json", "maze-1", "--json").json
    assert len(bclone.plot_checks(bclone.check(alone, runs)).get_yticklabels()) > 10
