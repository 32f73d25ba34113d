"""What the games made of decisions promise alike."""

import json

import pytest

import bclone
from bclone.core.contract.registry import get_domain
from bclone.traces.storage import trace_text
from bclone.traces.trace import blind, is_hidden

# For each game: a kind of move, and a field of it with a wrong and an impossible value.
MOVES = {
    "navigator": ("path", "points", [[9, 9]], "far"),
    "playground": ("move", "target", "Nobody", 7),
    "quest": ("turn", "input", "wait", "fly"),
}


@pytest.fixture(params=MOVES)
def game(request):
    return request.param


pytestmark = pytest.mark.filterwarnings("ignore:One recording gives the agent its memory")


@pytest.fixture
def stored(game, request):
    return request.config.rootpath / f"tests/formats/{game}-trace-1.jsonl"


def test_a_stored_recording_replays_exactly(game, stored):
    (run,), domain = bclone.load(stored), get_domain(game)
    again = domain.write(domain.read(run))
    assert (blind(again).events, blind(again).t.tolist()) == (blind(run).events, blind(run).t.tolist())


def test_a_fit_never_sees_inside_its_teacher(stored):
    (run,) = bclone.load(stored)
    assert any(map(is_hidden, run.events))
    assert "teacher" not in trace_text(blind(run))
    first, second = (
        bclone.fit(each, settings=bclone.Settings(budget=30, certainty=False)) for each in (run, blind(run))
    )
    assert first.params == second.params


def test_damage_is_named(game, stored, cli, tmp_path):
    kind, key, wrong, impossible = MOVES[game]
    lines = stored.read_text().splitlines()
    row = next(row for row, line in enumerate(lines) if f'"event": "{kind}"' in line)

    def changed(value):
        return [*lines[:row], json.dumps(json.loads(lines[row]) | {key: value}), *lines[row + 1 :]]

    other = "tracking" if game == "navigator" else "navigator"
    cases = {
        "does not replay": changed(wrong),
        f"'{kind}' event at t = ": changed(impossible),
        "cut short": lines[: row + 1],
        "begins with a 'start' event": [lines[0], *lines[2:]],
        "line 3: each line must be": [*lines[:2], lines[2][:-3], *lines[3:]],
        f"recording of '{other}'": [lines[0].replace(f'"{game}"', f'"{other}"'), *lines[1:]],
    }
    for cause, damaged in cases.items():
        (tmp_path / "run.jsonl").write_text("\n".join(damaged))
        done = cli("fit", "run.jsonl", "--domain", game, "--out", "clone.json")
        assert (done.code, cause in done.err, "run.jsonl" in done.err) == (2, True, True), done.err
    assert not (tmp_path / "clone.json").exists()
    (tmp_path / "run.jsonl").write_text("\n".join(cases["does not replay"]))
    assert "does not replay" in cli("import", "run.jsonl", "--out", "runs").err


def test_the_commands_work(game, stored, cli):
    assert cli("params", "--domain", game, "--json").json["parameters"]
    assert cli("compare", stored, stored, "--distance", "cosine", "--json").json["distance"] == pytest.approx(0)
    assert "compares an agent with a recording" in cli("compare", stored, stored, "--signal", "choices").err
    fit = "fit", stored, "--budget", 24, "--no-certainty", "--out", "clone.json", "--json"
    assert cli(*fit, "--signal", "play=1,choices=2", "--distance", "cosine").json["domain"] == game
    assert cli("evaluate", "clone.json", stored, "--json").json["score"] >= 0
