"""Anyone's model is a full agent."""

import math
import runpy
import shutil
from dataclasses import replace
from importlib.metadata import EntryPoint
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.controllers.fingerprints import fingerprint
from bclone.core.contract import registry
from bclone.core.contract.plugins import _run

EXAMPLE = Path(__file__).parents[3] / "examples/own-model"
PULL = bclone.Space(bclone.real("pull", 0.1, 1, 0.5, "tilt", "The lean towards the waypoint"))
BRIEF = bclone.Settings(budget=30, certainty=False)
SHORT = bclone.Level(("S...", "###.", "G..."), rim=True, time_limit=10)
CHASER_FILE = """import bclone
def chase(params, view, rng):
    return params["pull"] * (view.waypoint - view.position) - 0.5 * view.velocity
MINE = bclone.Agent("mine", "Chases", bclone.Space(bclone.real("pull", 0.1, 3, 1, "", "Pull")), policy=chase)
"""


@pytest.fixture(autouse=True)
def _run_plugins_afresh():
    _run.cache_clear()


@pytest.fixture
def late():
    return runpy.run_path(EXAMPLE / "late_leaner.py")["LATE_LEANER"]


def in_python(agent):
    controller = replace(agent.controller, step=agent.controller.step.py_func)
    return replace(agent, name="plain", controller=controller)


def chase(params, view, rng):
    way = view.waypoint - view.position
    return params["pull"] * way / max(np.hypot(*way), 0.1) - 0.5 * view.velocity


CHASER = bclone.Agent("chaser", "Leans towards the waypoint", PULL, policy=chase)


@pytest.mark.usefixtures("short_search")
@pytest.mark.slow
def test_the_example_goes_through_every_command(cli):
    shutil.copytree(EXAMPLE, "own")
    own = "--plugin", "own/late_leaner.py"
    played = cli(
        *own, "simulate", "maze-6", "--agent", "late-leaner", "--set", "delay=0.3", "--runs", 4, "--out", "runs"
    )
    assert "bclone --plugin own/late_leaner.py fit runs --agent late-leaner" in played.out
    fitted = cli(
        *own, "fit", "runs", "--agent", "late-leaner", "--free", "delay,pace", "--out", "p.json", "--json"
    ).json
    assert fitted["params"]["delay"] == pytest.approx(0.3, abs=0.05)
    assert fitted["intervals"]["delay"][0] < fitted["params"]["delay"] < fitted["intervals"]["delay"][1]
    judged = cli(*own, "evaluate", "p.json", "runs", "--json").json
    assert judged["score"] < min(judged["default_score"], cli("evaluate", "human", "runs", "--json").json["score"])
    assert cli(*own, "report", "p.json", "--out", "r.html").code == 0
    assert "The lean follows the eye by 0." in Path("r.html").read_text(encoding="utf-8")
    low, high = cli(*own, "preview", "p.json", "maze-9", "--json").json["win_interval"]
    assert 0 <= low < high <= 1
    (level,) = cli(*own, "design", "p.json", "--count", 1, "--out", "levels", "--json").json["levels"]
    assert level["win_rate"] == pytest.approx(0.7, abs=0.15)
    rows = cli(*own, "study", "own/study.toml", "--workers", 2, "--out", "results", "--json").json["rows"]
    assert [row["failure"] for row in rows] == [None, None]
    assert all(row["parameter_error"] < 0.1 for row in rows)


@pytest.mark.slow
def test_compiled_and_plain_python_play_and_score_alike(late):
    fast, plain = (bclone.simulate(SHORT, agent, seed=3)[0] for agent in (late, in_python(late)))
    assert plain.stack(["x", "y", "tilt_x"]) == pytest.approx(fast.stack(["x", "y", "tilt_x"]), abs=1e-9)
    assert bclone.compare(fast, bclone.simulate(SHORT, late, seed=3, engine="pymunk")[0]) < 1e-9
    assert bclone.evaluate(in_python(late), fast).score == pytest.approx(bclone.evaluate(late, fast).score)


@pytest.mark.slow
def test_a_memory_and_the_clock_are_rebuilt_for_each_window(late):
    truth = {"noise": 1e-6, "delay": 0.3, "tiring": 3}
    runs = bclone.simulate("maze-1", late, truth) * 2
    assert bclone.evaluate(late, runs, params=truth).score < 1e-5
    assert bclone.evaluate(late, runs, params=truth | {"tiring": 0}).score > 1e-3


def test_one_yardstick_ranks_a_policy_above_the_built_in_agents_on_its_own_runs():
    runs = bclone.simulate(SHORT, CHASER, {"pull": 0.52})
    scores = {name: bclone.evaluate(agent, runs).score for name, agent in (("own", CHASER), ("human", "human"))}
    assert scores["own"] < 0.2 * scores["human"]


def test_a_profile_of_an_unregistered_agent_works_where_the_agent_is_known(tmp_path):
    runs = bclone.simulate(SHORT, CHASER, {"pull": 0.8})
    bclone.fit(runs, agent=CHASER, settings=BRIEF).save(tmp_path / "p.json")
    assert bclone.evaluate(tmp_path / "p.json", runs).error < 0.2 * bclone.evaluate(CHASER, runs).error
    assert bclone.preview(bclone.load_profile(tmp_path / "p.json"), SHORT, runs=2).win_rate == 1
    assert "chaser" not in registry.agents_of(registry.get_domain())


def test_a_model_in_a_file_loads_and_its_profile_says_how_to_supply_it(cli):
    Path("mine.py").write_text(CHASER_FILE)
    bclone.export_level(SHORT, "short.toml")
    assert "--agent mine.py:MINE" in cli("simulate", "short.toml", "--agent", "mine.py:MINE", "--out", "runs").out
    fitted = cli("fit", "runs", "--agent", "mine.py:MINE", "--budget", 5, "--no-certainty", "--out", "p.json")
    assert "bclone --plugin mine.py check p.json" in fitted.out
    registry.met_agents.clear()
    missing = cli("evaluate", "p.json", "runs")
    assert (missing.code, "--plugin FILE.py" in missing.err) == (2, True)
    assert cli("--plugin", "mine.py", "evaluate", "p.json", "runs").code == 0
    assert "mine.py:AGENT" in cli("simulate", "--agent", "mine.py").err


def test_opening_a_profile_never_runs_code(cli):
    Path("trap.py").write_text("open('ran', 'w').close()")
    bclone.Profile(domain="balance", agent="trap.py:AGENT", params={}).save("p.json")
    for command in ("preview p.json maze-1", "simulate --agent p.json", "report p.json --out r.html"):
        assert "holds no code" in cli(*command.split()).err
    assert not Path("ran").exists()


def test_an_entry_point_adds_a_model_and_a_broken_one_only_warns(monkeypatch, tmp_path):
    (tmp_path / "packaged_model.py").write_text(CHASER_FILE)
    monkeypatch.syspath_prepend(tmp_path)
    added = {name: EntryPoint(name, f"packaged_model:{name.upper()}", "") for name in ("mine", "gone")}
    installed = registry._entry_points("balance") | added
    monkeypatch.setattr(registry, "_entry_points", lambda domain: installed)
    with pytest.warns(bclone.InputWarning, match="packaged_model:GONE"):
        assert bclone.simulate(SHORT, "mine")[0].meta["teacher_agent"] == "mine"


@pytest.mark.slow
def test_a_model_registered_by_a_script_reaches_the_workers(tmp_path):
    bclone.register_agent(replace(CHASER, policy=lambda params, view, rng: view.waypoint - view.position))
    folders = [bclone.save(bclone.simulate(SHORT, "chaser"), tmp_path / name)[0].parent for name in "ab"]
    found = dict(bclone.fit_many(folders, agent="chaser", settings=replace(BRIEF, budget=2), workers=2))
    assert {name: getattr(profile, "agent", profile) for name, profile in found.items()} == dict.fromkeys(
        "ab", "chaser"
    )


@pytest.mark.parametrize("mark", [bclone.compiled, lambda function: function])
def test_a_tracking_model_keeps_a_memory_and_reads_the_clock(mark):
    def step(params, memory, view):
        memory.error += (view.reference - view.position - memory.error) * 0.2
        return params.gain * memory.error - 2 * view.velocity + 0.1 * math.sin(view.time)

    space = bclone.Space(bclone.real("gain", 0, 10, 2, "", "Gain"))
    bclone.register_agent(
        bclone.Agent("smooth", "", space, controller=bclone.Controller(mark(step), {"error": 0.0})), "tracking"
    )
    whole = bclone.simulate("follow", "smooth", {"gain": 6}, domain="tracking")[0]
    run = bclone.Trace(whole.t[:150], {name: column[:150] for name, column in whole.columns.items()}, meta=whole.meta)
    assert bclone.evaluate("smooth", run, params={"gain": 6}).score < 1e-9
    profile = bclone.fit(run, agent="smooth", settings=replace(BRIEF, budget=100, samples=1))
    assert profile.params["gain"] == pytest.approx(6, abs=0.3)
    assert bclone.compare(run, bclone.simulate(run, profile)[0]) < 0.01


def test_an_edit_of_a_helper_or_a_constant_changes_the_fingerprint():
    def of(source):
        names = {}
        exec(f"import math\n{source}\ndef step(x): return helper(x)", names)
        return fingerprint(names["step"])

    source = "GAIN = 2\ndef helper(x): return GAIN * math.sin(x) + 1"
    edits = [source, source.replace("= 2", "= 3"), source.replace("sin", "cos"), source.replace("+ 1", "+ 2")]
    assert len(set(map(of, edits))) == len(edits)
    assert of(source) == of(source)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "ZeroDivisionError: division by zero (bad.py, line 3)"),
        ("return None", "returned None"),
        ("return complex('nan')", "a tilt in x and y"),
        ("return memory.typo", "typo"),
        ("retur 1", "SyntaxError"),
    ],
)
def test_a_mistake_in_a_model_gets_one_message(cli, body, cause):
    agent = (
        "bclone.Agent('bad', '', bclone.Space(bclone.real('a', 0, 1, 0, '', '')), controller=bclone.Controller(step))"
    )
    Path("bad.py").write_text(f"import bclone\ndef step(params, memory, view):\n    {body}\nBAD = {agent}")
    result = cli("--plugin", "bad.py", "simulate", "--agent", "bad")
    assert (result.code, len(result.err.splitlines())) == (2, 1)
    assert cause in result.err


def test_a_model_that_cannot_be_compiled_says_why():
    step = bclone.compiled(lambda params, memory, view: params.pul)
    with pytest.raises(bclone.InputError, match=r"cannot be compiled.*pul"):
        bclone.simulate(SHORT, bclone.Agent("typo", "", PULL, controller=bclone.Controller(step)))


@pytest.mark.parametrize(
    ("agent", "domain", "cause"),
    [
        (replace(CHASER, name="human"), "balance", "already has"),
        (replace(CHASER, name="hasty"), "balance", "already has"),
        (replace(CHASER, policy=None), "balance", "a policy or a controller"),
        (CHASER, "quest", "only its own agents"),
        (chase, "balance", "takes a bclone.Agent"),
    ],
)
def test_a_registration_that_cannot_work_is_refused(agent, domain, cause):
    with pytest.raises(bclone.InputError, match=cause):
        bclone.register_agent(agent, domain)


def test_a_variant_under_a_registered_name_is_warned_of():
    bclone.register_agent(CHASER)
    with pytest.warns(bclone.InputWarning, match="Rename this one"):
        bclone.simulate(SHORT, replace(CHASER, policy=lambda params, view, rng: view.waypoint - view.position))


def test_a_file_may_import_its_neighbour_and_name_its_game(cli):
    Path("sub").mkdir()
    Path("sub/neighbour_of_mine.py").write_text("def follow(params, view, rng): return view.reference - view.position")
    agent = "bclone.Agent('own', '', bclone.Space(bclone.real('a', 0, 1, 0, '', '')), policy=follow)"
    lines = (
        "import bclone",
        "from neighbour_of_mine import follow",
        f"OWN = {agent}",
        "bclone.register_agent(OWN, 'tracking')",
    )
    Path("sub/mine.py").write_text("\n".join(lines))
    assert cli("simulate", "--agent", "sub/mine.py:OWN", "--json").json["steps"] == 2700
    assert cli("params", "--plugin", "sub/mine.py", "--domain", "tracking", "--agent", "own").code == 0


def test_a_sum_of_a_parameter_on_its_bound_is_not_told(late):
    def page(lag):
        total = {"late": {"value": lag, "interval": (lag, lag + 0.01), "unit": "s", "meaning": "delay + lag"}}
        fitted = {"params": {"lag": lag}, "undetermined": ["lag"], "combinations": total}
        return bclone.report(bclone.Profile(domain="balance", agent=late.name, **fitted))

    assert "follows the eye" in page(0.3)
    assert "follows the eye" not in page(0.6)
