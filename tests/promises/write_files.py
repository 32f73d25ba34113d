"""Write a small file of every kind that users keep, for later releases to open.

Run it once for a release, with that release installed: `python tests/promises/write_files.py`.
It adds `tests/formats/release-VERSION`, which must never change afterwards. Every player in it is simulated.
"""

import datetime
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
from starlette.testclient import TestClient

import bclone
from bclone.clinic.example.simulated_patient import Patient

# No public call stores a visit of a simulated player, so the workspace needs these. No test imports this script.
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.predictions import Queued
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.workspace import Workspace
from bclone.studio.app import create_app
from bclone.studio.games.folder import GameFolder
from bclone.studio.state import Studio

FORMATS = Path(__file__).resolve().parent.parent / "formats"
ORIGIN = "http://127.0.0.1:8750"

# Short, so that its runs are small, and with nothing left at its default, so that a lost setting shows.
LEVEL = '''name = "bend"
time_limit = 12
rim = true
grid = """
S..#
O..G
"""
locked = """
x...
...x
"""

[physics]
cell = 0.125
ball_radius = 0.25
max_tilt = 12
gravity = 9.8
rolling = 0.7
damping = 2.5
restitution = 0.2
disturbance = 0.01
'''
STUDY = """seeds = 2
budgets = [12]
levels = ["maze-1"]

[teachers.reference]

[learners.gains]
agent = "published-start"
free = "tilt"
"""


def run(command):
    subprocess.run([sys.executable, "-m", "bclone", *command.split()], check=True, stdout=subprocess.DEVNULL)


def first_seconds(trace, seconds):
    kept = trace.t <= trace.t[0] + seconds
    return bclone.Trace(trace.t[kept], {name: values[kept] for name, values in trace.columns.items()}, meta=trace.meta)


def write_levels():
    Path("bend.toml").write_text(LEVEL, encoding="utf-8")
    for suffix in ("toml", "json", "tmx", "tmj"):
        run(f"export bend.toml --out levels/bend.{suffix}")
    Path("bend.toml").unlink()


def write_profiles():
    run("simulate levels/bend.toml --agent human --set speed=0.3 --runs 4 --out human/runs")
    run("fit human/runs --agent human --free speed,noise,body_lag --budget 150 --out human/clone.json")
    trial = first_seconds(bclone.simulate(domain="tracking", params={"gain": 6})[0], 4)
    bclone.save(trial, "tracking/runs")
    run("fit tracking/runs --free gain --budget 40 --out tracking/clone.json")
    for game, free in (("navigator", "--agent goal --free reaction_delay"), ("playground", "--agent child --free tau")):
        run(f"fit {FORMATS / f'{game}-trace-1.jsonl'} {free} --budget 12 --out {game}/clone.json")
    for picture in Path().glob("*/clone-*.png"):
        picture.unlink()


def write_research():
    for suffix in ("toml", "json"):
        search = "--optimizer ga --budget 20 --trials 3 --teachers 2 --workers 1"
        run(f"tune --agent cascade --free tilt --level maze-1 {search} --out settings/tuned.{suffix}")
    Path("study").mkdir()
    Path("study/study.toml").write_text(STUDY, encoding="utf-8")
    run("study study/study.toml --out study/results --workers 1")
    # The figures are large, and a study draws them anew.
    for pattern in ("*.png", "*.pdf", ".lock"):
        for file in Path("study/results").glob(pattern):
            file.unlink()


def write_visit(player):
    rng, reach = np.random.default_rng(0), {"left": 48.0, "right": 85.0, "forward": 62.0, "back": 50.0}
    patient = Patient({"speed": 0.4}, reach, sway_mm=4.0, tremor_mm=0.0, stance_mm=(14.0, -6.0), bias_mm=(3.0, 0.0))
    conditions = Conditions(date=datetime.date(2026, 12, 1), device="board", support="one hand", affected_side="left")
    standing, leans = patient.stand(rng), patient.lean(rng)
    record = VisitRecord(conditions=conditions, notes="Tired today, née café.").after_standing(standing)
    record = record.after_leaning(leans).with_conditions(tilt_scale_mm=(60, 50))
    visit = player.start_visit(record, "2026-12-01-100000")
    visit.keep_log(first_seconds(standing, 1), "stand")
    visit.keep_log(first_seconds(leans[0][1], 1), f"reach-{leans[0][0]}")
    statuses = ("practice", "runs", "runs", "left-out")
    runs = patient.play(["levels/bend.toml"] * len(statuses), record.conditions, rng)
    for minute, (status, trace) in enumerate(zip(statuses, runs, strict=True), 1):
        visit.add_run(trace, status, f"2026-12-01-10{minute:02d}00")
    visit.save_clone(bclone.fit(visit.files("runs"), free="speed,noise", settings=bclone.Settings(budget=100)))


def write_workspace():
    workspace = Workspace(Path("workspace"))
    record = PlayerRecord(code="Sim-01", affected_side="left", notes="A computer model.", simulated=True)
    player = workspace.add_player(record)
    write_visit(player)
    # The studio's own way of adding a run would label it as a person's.
    quest = GameFolder(workspace.root, "quest", "simulated")
    for trace in bclone.simulate(FORMATS / "quest-map-1.txt", "scripted", domain="quest", runs=2):
        quest.add(trace)
    bclone.fit(quest.runs(), agent="scripted", settings=bclone.Settings(budget=20)).save(quest.clone_file)
    with TestClient(create_app(Studio(workspace), [ORIGIN], "token"), ORIGIN) as client:
        client.get("/?token=token")
        level = client.post("/api/level-file?name=bend.toml", content=LEVEL).raise_for_status().json()["id"]
        player.enqueue(Queued.of(bclone.preview(player.latest_clone(), workspace.shelf.load(level))))
        export = client.get(f"/api/players/{player.path.name}/export").raise_for_status()
    Path("export.zip").write_bytes(export.content)
    shutil.rmtree("workspace/.drafts")


if __name__ == "__main__":
    folder = FORMATS / f"release-{bclone.__version__}"
    folder.mkdir()
    with chdir(folder):
        write_levels()
        write_profiles()
        write_research()
        write_workspace()
