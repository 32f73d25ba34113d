"""Whatever is done among several players, nothing of one shows elsewhere, and nothing of a deleted one remains."""

import hashlib
import io
import random
import re
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from starlette.testclient import TestClient

import bclone
from bclone.board.design.design import Design
from bclone.board.players import find_board_clones
from bclone.clinic.records.workspace import Workspace
from bclone.core.clones.profile import load_profile
from bclone.core.play.preview import predict
from bclone.studio.app import create_app
from bclone.studio.games.folder import GameFolder
from bclone.studio.state import Studio

ORIGIN = "http://127.0.0.1:8750"
SHORT = bclone.Level(("S....", "....G"), "designed-70-1", time_limit=0.2, rim=True)
SIDES = ("left", "right", "both", "none")


@dataclass
class Person:
    """Their code, tilt scale, first rest position and side are unlike those of anybody else who is here."""

    number: int
    side: str
    id: str = ""
    #: Where they rested in each of their own visits.
    centres: list[str] = field(default_factory=list)

    @property
    def code(self):
        return f"Zq-{self.number}-X"

    @property
    def scale(self):
        return 100.0625 + self.number

    @property
    def marks(self):
        return [self.code, re.escape(str(self.scale)), *map(re.escape, self.centres)]


class Clinic:
    """Each action takes the routes that the pages take."""

    def __init__(self, root, seed):
        self.root, self.rng = root, random.Random(seed)
        self.client = TestClient(create_app(Studio(Workspace(root)), [ORIGIN], "secret"), f"{ORIGIN}/api/")
        self.client.get(f"{ORIGIN}/?token=secret")
        self.people, self.deleted = [], []
        for side in SIDES[:3]:
            self.admit(side)

    def call(self, method, path, body=None):
        answer = self.client.request(method, path, json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def admit(self, side):
        person = Person(len(self.people) + len(self.deleted) + 1, side)
        person.id = self.call("POST", "players", {"code": person.code, "affected_side": side})["id"]
        self.people.append(person)
        visit = self.stand(person, person.number)
        person.centres.append("centre_mm: {} {}".format(*self.call("GET", visit)["centre_mm"]))
        self.call("PUT", f"{visit}/scale", {"mm": [person.scale] * 2})
        self.play(person, visit, self.call("POST", "levels", self.draft())["id"])
        self.call("POST", f"{visit}/fit")

    def draft(self):
        grid = {"rows": SHORT.rows, "locked": ["....."] * 2}
        return {"name": "drawn", "time_limit": SHORT.time_limit, "rim": True, "physics": {}, **grid}

    def stand(self, person, offset_kg):
        setup = {"device": "board", "support": "none", "affected_side": person.side}
        visit = f"players/{person.id}/visits/{self.call('POST', f'players/{person.id}/visits', setup)['id']}"
        t = np.arange(175) / 25
        loads = 0.1 * np.sin(np.outer(t, [5, 7, 9, 11])) + 17 + np.array([1, 1, -1, -1]) * offset_kg / 4
        self.call("POST", f"{visit}/stand", {"samples": list(zip(t, loads.tolist(), strict=True)), "tare_kg": [0] * 4})
        return visit

    def play(self, person, visit, level):
        with self.client.websocket_connect(f"{ORIGIN}/api/play".replace("http", "ws")) as socket:
            socket.send_json({"player": person.id, "visit": visit.rpartition("/")[2], "level": level})
            while (news := socket.receive_json())["type"] != "ended":
                assert news["type"] != "refused", news
                if news["type"] in ("ready", "paused"):
                    socket.send_json({"do": "go", "loads": [20, 18, 16, 15]})
        return news["run"]

    def next_visit(self, person):
        """Plays the queued levels, or else any level, with the scale that was carried over."""
        visit = self.stand(person, -1)
        queued = [level["id"] for level in self.call("GET", visit)["suggested"] if level.get("queued")]
        run = self.play(person, visit, self.rng.choice(queued or self.levels()))
        self.call("POST", f"{visit}/training", {"tilt_scale_mm": [person.scale, 50]})
        return visit, run

    def levels(self):
        return [level["id"] for level in self.call("GET", "levels") if not level["built_in"]]

    def move_a_run(self, person, other):
        visit = f"players/{person.id}/visits/{self.call('GET', f'players/{person.id}')['history'][0]['id']}"
        run = self.play(person, visit, self.rng.choice(self.levels()))
        self.call("POST", f"{visit}/runs/{run}/move", {"to": other.id})

    def move_a_visit(self, person, other):
        visit, _ = self.next_visit(person)
        self.call("POST", f"{visit}/fit")
        self.call("POST", f"{visit}/move", {"to": other.id})

    def design(self, person, other):
        clones = self.rng.choice([[person.id], [person.id, other.id], [person.id, "preset:hasty"]])
        original = self.rng.choice([None, *self.levels()])
        self.call(
            "POST", "design", {"clones": clones, "original": original, "series": self.rng.choice([[], [0.9, 0.5]])}
        )

    def catalogue(self, person, other):
        clones = self.rng.choice([[person.id], [person.id, other.id]])
        self.call("POST", "catalogue", {"clones": clones, "grow_from": self.levels()[:1]})
        self.call("POST", f"catalogue/{self.call('GET', 'catalogue')['latest']['id']}/series", {"entries": [1, 0]})
        self.check()
        self.delete(person, None)
        assert not list(self.root.rglob("*.catalogue.json"))

    def bring_a_clone(self, person, _):
        """From the player's own file, once they are gone."""
        content = self.client.get(f"players/{person.id}/clone/file").content
        self.delete(person, None)
        brought = self.client.post(f"clone-file?name={person.code}.json", content=content).json()["id"]
        self.call("POST", "design", {"clones": [brought]})
        self.call("DELETE", f"players/{brought}")

    def queue(self, person, _):
        self.client.post(f"players/{person.id}/queue", json={"level": self.levels()[0]})
        self.next_visit(person)

    def play_another_game(self, person, _):
        (run,) = bclone.simulate(None, "collector", domain="quest")
        GameFolder(self.root, "quest", person.code).add(run)

    def export(self, person, _):
        routes = [
            f"levels/{self.levels()[0]}/as/tmx",
            *(f"series/{each['id']}/as/json" for each in self.call("GET", "series")),
        ]
        self.assert_clean(self.downloaded(f"players/{person.id}/export"), person)
        for route in routes:
            self.assert_clean(self.downloaded(route))

    def delete(self, person, _):
        series = [each["id"] for each in self.call("GET", "series") if person.code in each["name"]]
        self.call("DELETE", f"players/{person.id}")
        self.people.remove(person)
        self.deleted.append(person)
        assert not any(step["preview"] for name in series for step in self.call("GET", f"series/{name}")["steps"])
        for route in ("status", "players", "levels", "series", "designed", "clones", "games/quest?player=me"):
            assert not re.search(f"{person.code}|{person.id}", self.client.get(route).text), route
        self.assert_clean(self.downloaded("backup"), *self.people)
        self.admit(next(side for side in SIDES if side not in [each.side for each in (person, *self.people)]))

    def downloaded(self, route):
        answer = self.client.get(route).raise_for_status()
        name = answer.headers["content-disposition"]
        if not zipfile.is_zipfile(packed := io.BytesIO(answer.content)):
            return {name: answer.text}
        with zipfile.ZipFile(packed) as archive:
            return {f"{name}/{member}": archive.read(member).decode() for member in archive.namelist()}

    def assert_clean(self, files, *owners):
        """No name holds a code, and no text holds anything of somebody who is not among its owners."""
        everybody = [*self.people, *self.deleted]
        foreign = [mark for person in everybody if person not in owners for mark in person.marks]
        foreign += [person.id for person in everybody if person not in owners]
        for name, text in files.items():
            assert "zq" not in name.lower()
            # Without the rows of numbers, which may hold any digits.
            assert not re.search("|".join(foreign), re.sub(r"(?m)^[\d.-]+,[\d.-].*", "", text), re.I), name
            assert set(re.findall(r'affected_side"?: "?(\w+)', text)) <= {each.side for each in owners}, name

    def check(self):
        for file in (file for file in self.root.rglob("*") if file.is_file()):
            parts = file.relative_to(self.root).parts
            if parts[0] == "games":
                owners = [
                    each
                    for each in self.people
                    if each.code in (file.parents[len(parts) - 4] / "player.json").read_text()
                ]
            else:
                owners = [each for each in self.people if each.id in parts]
            self.assert_clean({"/".join(parts): file.read_text(encoding="utf-8")}, *owners)


@pytest.fixture(autouse=True)
def _without_searching(monkeypatch):
    """The search for levels and the fit have their own tests. All else is real."""

    def design(agents, win_rates=(0.7,), **_):
        levels = [replace(SHORT, time_limit=SHORT.time_limit + n / 50) for n in range(len(win_rates))]
        return [Design(level, predict(find_board_clones(agents), level, 8, 0), 1.0, None) for level in levels]

    def catalogue(agents, **_):
        figures = {"win_rate": 0.5, "win_interval": (0.4, 0.6), "median_seconds": 1.0}
        entries = [SimpleNamespace(level=SHORT, column=column, row=0, kind="own", **figures) for column in range(2)]
        grid = {"entries": entries, "win_rate_edges": [1, 0.5, 0], "row_labels": ["short"]}
        return SimpleNamespace(
            **grid, simulated=False, warnings=predict(find_board_clones(agents), SHORT, 8, 0).warnings
        )

    def fit(files, **_):
        meta = bclone.load(files[0])[0].meta
        notes = [
            stored.fit.traces[0].model_copy(update={"sha256": hashlib.sha256(file.read_bytes()).hexdigest()})
            for file in files
        ]
        conditions = {key: meta[key] for key in stored.conditions}
        fitted = stored.fit.model_copy(update={"traces": notes})
        return stored.model_copy(update={"player": meta["player"], "conditions": conditions, "fit": fitted})

    def at_once(jobs, job, work, keep):
        jobs.latest = replace(job, state="done", result=keep(work(on_progress=None)))
        return jobs.latest

    stored = load_profile(next((Path(__file__).parents[2] / "formats/workspace-1").glob("players/*/*/clone.json")))
    monkeypatch.setattr("bclone.studio.api.designs.design", design)
    monkeypatch.setattr("bclone.studio.api.designs.design_series", design)
    monkeypatch.setattr("bclone.studio.api.designs._QUEUE_RUNS", 8)
    monkeypatch.setattr("bclone.studio.api.catalogues.catalogue", catalogue)
    monkeypatch.setattr("bclone.studio.api.visits.fit", fit)
    monkeypatch.setattr("bclone.studio.jobs.Jobs.start", at_once)


@pytest.mark.parametrize(("seed", "rounds"), [(0, 1), pytest.param(1, 4, marks=pytest.mark.slow)])
def test_nothing_of_one_player_shows_elsewhere(tmp_path, seed, rounds):
    clinic = Clinic(tmp_path, seed)
    actions = [
        "design",
        "design",
        "queue",
        "catalogue",
        "bring_a_clone",
        "move_a_run",
        "move_a_visit",
        "play_another_game",
        "export",
        "delete",
    ] * rounds
    clinic.rng.shuffle(actions)
    for action in actions:
        getattr(clinic, action)(*clinic.rng.sample(clinic.people, 2))
        clinic.check()
    for person in list(clinic.people):
        clinic.delete(person, None)
        clinic.check()
