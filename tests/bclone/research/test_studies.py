import errno
import io
import json
import os
import runpy
from pathlib import Path

import pytest

import bclone
from bclone.core.display.figures import legend_below, panels
from bclone.experiments.cluster import kill_a_worker_halfway, local_cluster
from bclone.research.studies.comparisons import main_measures, paired_tests, summarise
from bclone.research.studies.planning import plan
from bclone.research.studies.study_file import StudyFile

ROOT = Path(__file__).parents[3]
STUDY = """seeds = 3
levels = ["own-level.txt"]
budgets = [40]
optimizers = ["cma", "ga"]

[teachers."a teacher"]
agent = "cascade"
random = "tilt"

[learners.gains]
agent = "published-start"
free = "tilt"
params = { balance_p = 20 }
"""
FAULTY = """import os, bclone
space = bclone.Space(bclone.real("a", 0, 1, 0.5, "", "a"))
raising = bclone.Agent("raising", "", space, policy=lambda *_: 1 / 0)
nan = bclone.Agent("nan", "", space, policy=lambda *_: [float("nan"), 0])
crashing = bclone.Agent("crashing", "", space, policy=lambda *_: os._exit(1))
"""


@pytest.fixture
def study(tmp_path):
    (tmp_path / "own-level.txt").write_text("######\n#S...#\n#...G#\n######\n")
    (tmp_path / "faulty.py").write_text(FAULTY)
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def test_a_study_resumes_and_writes_tables_and_figures(cli, study):
    assert cli("study", study, "--out", "out", "--workers", 1, "--json").json["resumed"] == 0
    first, journal = Path("out/results.csv").read_text(), Path("out/trials.jsonl")
    assert first.startswith("teacher,learner,optimizer,distance,budget,simulated,seed,error")
    journal.write_text(journal.read_text()[: journal.stat().st_size * 7 // 12])
    assert 0 < cli("study", study, "--out", "out", "--workers", 1, "--json").json["resumed"] < 6
    assert Path("out/results.csv").read_text() == first
    record = json.loads(Path("out/study.json").read_text())
    assert (record["seeds"], record["versions"][0]["bclone"]) == ([0, 1, 2], bclone.__version__)
    assert Path("out/errors.pdf").read_bytes().startswith(b"%PDF")
    assert Path("out/curves.png").read_bytes().startswith(b"\x89PNG")


def test_another_study_keeps_the_tables_of_the_first(study):
    study.write_text(STUDY.replace("seeds = 3", "seeds = 1").replace(', "ga"', ""))
    out = study.with_name("out")
    bclone.run_study(study, out, workers=1)
    first = (out / "results.csv").read_text()
    bclone.run_study(study, out, workers=1, seed=1)
    assert (out / "earlier-1/results.csv").read_text() == first != (out / "results.csv").read_text()


def test_an_edit_of_a_named_module_runs_its_trials_again(study, monkeypatch):
    monkeypatch.syspath_prepend(study.parent)
    study.write_text('distances = ["own_gap:gap", "default"]\n' + STUDY)

    def keys(factor):
        study.with_name("own_gap.py").write_text(f"def gap(a, b): return {factor} * abs(a - b).sum()")
        file = StudyFile.read(study)
        return {each.labels["distance"]: each.key for each in plan(file, file.table(), 0)}

    first, second = keys(1), keys(2)
    assert [name for name in first if first[name] != second[name]] == ["own_gap:gap"]


def fill_the_disk(monkeypatch, room):
    """Each write takes from the room until there is none, and the last one is cut short."""
    real_open = Path.open

    class OnASmallDisk(io.FileIO):
        def write(self, data):
            nonlocal room
            if not room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            written = super().write(data[:room])
            room -= written
            return written

    def open_on_it(path, mode="r", *arguments, **options):
        if "r" in mode or path.parent.name != "out":
            return real_open(path, mode, *arguments, **options)
        stream = io.BufferedWriter(OnASmallDisk(path, mode[0]))
        return stream if "b" in mode else io.TextIOWrapper(stream, **options)

    monkeypatch.setattr(Path, "open", open_on_it)


@pytest.mark.parametrize(("share", "kept"), [(0, 0), (0.75, 1), (1.1, 2)])
@pytest.mark.slow
def test_a_full_disk_stops_a_study_with_one_message_and_keeps_its_trials(cli, study, monkeypatch, share, kept):
    study.write_text(STUDY.replace("seeds = 3", "seeds = 1"))
    whole = bclone.run_study(study, "whole", workers=1)
    with monkeypatch.context() as patch:
        fill_the_disk(patch, int(share * Path("whole/trials.jsonl").stat().st_size))
        stopped = cli("study", study, "--out", "out", "--workers", 1)
    assert (stopped.code, stopped.err.count("Error"), list(Path("out").glob("*.part"))) == (2, 1, [])
    assert f"{os.strerror(errno.ENOSPC)}. The trials saved so far are kept" in " ".join(stopped.err.split())
    again = bclone.run_study(study, "out", workers=1)
    assert (again.resumed, again.rows) == (kept, whole.rows)


@pytest.mark.slow
def test_results_are_the_same_everywhere_and_a_faulty_agent_fails_alone(study):
    alone, killed = bclone.run_study(study, workers=1), []
    with local_cluster() as cluster:
        on_dask = bclone.run_study(
            study, scheduler=cluster.scheduler_address, on_progress=kill_a_worker_halfway(cluster, killed)
        )
    assert (on_dask.rows, len(killed)) == (alone.rows, 1)
    more = "".join(f'[learners.{name}]\nagent = "faulty.py:{name}"\n' for name in ("raising", "nan", "crashing"))
    study.write_text(STUDY.replace("seeds = 3", "seeds = 1").replace(', "ga"', "") + more)
    fine, *failed = bclone.run_study(study, workers=2).rows
    assert fine == alone.rows[0]
    for row, cause in zip(
        failed, ("division by zero (faulty.py, line 3)", "returned [nan, 0]", "crashed"), strict=True
    ):
        assert (cause in row["failure"], row["error"]) == (True, None)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("seeds = 3", "seed = 3", "line 1: 'seed': unknown key 'seed'. Did you mean 'seeds'?"),
        ("[40]", '["many"]', "line 3: 'budgets'"),
        ('"ga"', '"gaa"', "line 4: 'optimizers.gaa.optimizer': unknown optimizer"),
        ("own-level.txt", "maze-11", "line 2: 'levels': unknown level"),
        ('random = "tilt"', 'random = "tlit"', "line 8: 'teachers.a teacher.random'"),
        ('"published-start"', '"faulty.py:space"', "line 11: 'learners.gains.agent': faulty.py:space must be"),
        ('"published-start"', '"missing.py:agent"', "line 11: 'learners.gains.agent'"),
        ("balance_p = 20", "balance_p = 99", "line 13: 'learners.gains.params.balance_p'"),
        ("budgets", 'distances = ["cosin"]\nbudgets', "line 3: 'distances': unknown distance"),
        ("seeds = 3", "format = 2", "line 1: 'format': study format 2 is newer"),
        ('free = "tilt"', "free = tilt", "line 12"),
    ],
)
def test_a_mistake_is_reported_with_key_and_line_before_any_work(cli, study, right, wrong, message):
    study.write_text(STUDY.replace(right, wrong))
    result = cli("study", study, "--out", "out")
    assert (result.code, Path("out").exists()) == (2, False)
    assert message in result.err


def test_the_example_study_uses_an_own_agent_distance_and_optimizer(tmp_path):
    text = (ROOT / "examples/study/study.toml").read_text()
    assert text in (ROOT / "docs/researcher.md").read_text(encoding="utf-8")
    text = (
        text.replace("seeds = 6", "seeds = 1")
        .replace("[150]", "[17]")
        .replace('"default", ', "")
        .replace("[optimizers.cma]", "")
    )
    (tmp_path / "study.toml").write_text(text.replace("own.py", (ROOT / "examples/study/own.py").as_posix()))
    rows = bclone.run_study(tmp_path / "study.toml", workers=1).rows
    assert [row["error"] < row["start_error"] for row in rows] == [True, True]


def test_intervals_and_paired_tests():
    shared = {"teacher": "t", "learner": "l", "distance": "d", "budget": 1, "simulated": True, "failure": None}
    rows = [
        shared | {"optimizer": name, "seed": seed, "error": seed + gap * (seed + 1)}
        for name, gap in (("a", 0), ("b", 0.1), ("c", 0.2))
        for seed in range(6)
    ]
    first = summarise(rows)[0]
    assert (first["mean"], first["low"], first["high"]) == pytest.approx((2.5, 0.5367, 4.4633), abs=1e-4)
    assert [(test["p"], test["p_holm"]) for test in paired_tests(rows)] == [(2 / 64, 6 / 64)] * 3


def test_a_table_named_after_something_built_in_is_that_thing(study):
    study.write_text("seeds = 1\n[teachers.hasty]\n[optimizers.ga]\n")
    file = StudyFile.read(study)
    ((_, trial, _),) = plan(file, file.table(), 0)
    assert (trial.teacher.params["speed"], trial.search["optimizer"]) == (0.75, "ga")


def test_each_teacher_gets_its_sternest_measure_and_misses_are_not_dropped():
    shared = {
        "learner": 0,
        "optimizer": 0,
        "distance": 0,
        "budget": 0,
        "failure": None,
        "unseen_error": 1,
        "unseen_score": 1,
    }
    teachers = {"noisy": {"unseen_energy": 1}, "scripted": {}, "person": {"simulated": False}}
    rows = [shared | {"teacher": name, "simulated": True} | own for name, own in teachers.items()]
    assert list(main_measures(rows).values()) == ["unseen_energy", "unseen_error", "unseen_score"]
    reached = summarise([rows[0] | {"evaluations_to_target": count} for count in (10, 20, None)])[-1]
    assert (reached["mean"], reached["median"], reached["seeds"]) == (None, 20, 2)


@pytest.mark.slow
def test_a_study_takes_the_settings_that_were_tuned_for_a_distance(cli, study):
    task = "--agent", "published-start", "--free", "tilt", "--optimizer", "ga", "--budget", 10, "--teachers", 1
    tuned = study.with_name("tuned.toml")
    cli("tune", *task, "--distance", "cosine", "--trials", 1, "--workers", 1, "--out", tuned)
    assert bclone.load_settings(tuned).distance == "cosine"
    tables = f'[optimizers.named]\nsettings = "tuned.toml"\n[optimizers.pasted]\n{tuned.read_text()}'
    study.write_text(STUDY.replace('optimizers = ["cma", "ga"]', "") + tables.replace("[options]", ""))
    file = StudyFile.read(study)
    searches = {(each.trial.search["optimizer"], each.trial.search["distance"]) for each in plan(file, file.table(), 0)}
    assert searches == {("ga", "cosine")}


def test_a_legend_of_long_labels_stays_within_its_figure():
    figure, (axes,) = panels(1, (5, 3.4), across=1)
    legend_below(figure, {f"mu-plus-lambda, euclidean, {n}000": axes.plot([0, n])[0] for n in range(6)})
    figure.draw_without_rendering()
    assert all(figure.bbox.contains(*corner) for corner in figure.legends[0].get_window_extent().corners())


@pytest.mark.slow
def test_tuning_resumes_as_if_unbroken_and_fit_uses_its_settings(cli):
    task = (
        "--agent",
        "published-start",
        "--free",
        "tilt",
        "--optimizer",
        "ga",
        "--budget",
        30,
        "--teachers",
        1,
        "--workers",
        1,
        "--json",
    )
    whole = cli("tune", *task, "--trials", 4, "--out", "whole.json").json
    for trials in (2, 4):
        resumed = cli("tune", *task, "--trials", trials, "--storage", "sqlite:///t.db", "--out", "tuned.toml").json
    assert resumed | {"file": 0} == whole | {"file": 0}
    assert bclone.load_settings("whole.json") == bclone.load_settings("tuned.toml")
    bclone.save(bclone.simulate("maze-1"), "runs")
    fitted = cli(
        "fit", "runs", "--free", "tilt", "--settings", "tuned.toml", "--budget", 30, "--out", "c.json", "--json"
    ).json
    assert (fitted["fit"]["settings"]["optimizer"], fitted["fit"]["settings"]["options"]) == (
        "ga",
        whole["settings"]["options"],
    )
    assert whole["settings"]["options"]
    assert "not a search's settings" in cli("tune", "--out", "c.json").err


def test_settings_and_studies_of_format_1_open():
    assert bclone.load_settings(ROOT / "tests/formats/settings-1.toml").options == {"population": 12}
    assert bclone.run_study(ROOT / "tests/formats/study-1.toml", workers=1).rows[0]["evaluations"] == 5


def test_a_batch_gives_what_single_fits_give_and_goes_on_past_a_bad_folder(cli):
    bclone.save(bclone.simulate("maze-1", "cascade", {"tilt_p": 8}), "p1")
    Path("p2").mkdir()
    batch = cli("fit-many", "p1", "p2", "--free", "tilt_p", "--out", "clones", "--workers", 1, "--json")
    assert (batch.code, list(batch.json["failed"])) == (2, ["p2"])
    assert bclone.load_profile("clones/p1.json").params == bclone.fit("p1", free="tilt_p").params


def test_the_api_reference_is_up_to_date():
    built = runpy.run_path(str(ROOT / "docs/build_api.py"))
    assert built["page"]() == built["PAGE"].read_text(encoding="utf-8"), "run: python docs/build_api.py"
