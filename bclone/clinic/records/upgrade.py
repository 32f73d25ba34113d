"""Upgrading a workspace of format 1, whose designed levels and series were named after their players.

The changes are first written aside, and then a list of the files to remove. From then on they are only renames and
removals, which the next start finishes if this one is killed.
"""

import hashlib
import json
import os
import re
import shutil
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from bclone.clinic.records.designs import Designed, Series, Step, take_out_players
from bclone.clinic.records.level_names import without_codes
from bclone.clinic.records.names import new_id, safe_name
from bclone.clinic.records.player_folder import PlayerFolder, PlayerRecord
from bclone.clinic.records.run_notes import note_in, with_notes
from bclone.clinic.records.shelf import version_of
from bclone.clinic.records.workspace import FORMAT, MARKER, Version, Workspace
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, format_level
from bclone.traces.errors import InputError
from bclone.traces.files import patiently, read_bytes, write_whole
from bclone.traces.records import read_record, write_record

_STAGE, _REMOVALS = ".upgrade", "removals.json"
_PRESET = "preset:"


class _FirstSeries(BaseModel):
    clones: list[str]
    steps: list[Step]


def upgrade(workspace: Workspace) -> None:
    """Brings the workspace to today's format, if it is not. Only for the one process that holds it."""
    stage = workspace.root / _STAGE
    if not (stage / _REMOVALS).exists():
        shutil.rmtree(stage, ignore_errors=True)
        if workspace.format == FORMAT:
            return
        _Changes(workspace, stage / "files").prepare(stage / _REMOVALS)
    # The marker goes first, so that no earlier release works in a folder that is half upgraded.
    for file in sorted((stage / "files").rglob("*"), key=lambda file: file.name != MARKER):
        if file.is_file():
            target = workspace.root / file.relative_to(stage / "files")
            target.parent.mkdir(exist_ok=True)
            patiently(file.replace, target)
    for name in json.loads((stage / _REMOVALS).read_bytes()):
        patiently((workspace.root / name).unlink, missing_ok=True)
    # In the other games, a folder was named by the code and then its digest.
    for folder in list(workspace.root.glob("games/*/*-*/")):
        if not (renamed := folder.with_name(folder.name.rpartition("-")[2])).exists():
            patiently(folder.rename, renamed)
    patiently(shutil.rmtree, stage)


class _Changes:
    """Works out the upgrade without touching the workspace. What cannot be read stays as it is."""

    def __init__(self, workspace: Workspace, staged: Path) -> None:
        self._workspace, self._staged, self._shelf = workspace, staged, workspace.shelf
        self._players = {code: player for player in workspace.players() if (code := player.code)}
        self._levels: dict[str, Level] = {}
        for name in self._shelf.names():
            with suppress(InputError):
                self._levels[name] = self._shelf.load(name)
        self._originals = {*BUILT_IN, *(level.name.rpartition(": ")[2] for level in self._levels.values())}
        #: New identities and versions, by the old ones. A deleted level gets an identity too.
        self._ids: dict[str, str] = defaultdict(new_id)
        self._versions: dict[str, str] = {}
        self._removals: list[str] = []

    def prepare(self, removals: Path) -> None:
        for name in self._shelf.names():
            self._level(name)
        for pattern, change in (
            ("levels/*.series.json", self._series),
            ("levels/*.draft.json", self._draft),
            ("players/*/player.json", self._queue),
            ("players/*/*/visit.json", self._runs),
        ):
            for file in self._workspace.root.glob(pattern):
                change(file)
        write_record(Version(), self._staged / MARKER)
        write_whole(removals, json.dumps(self._removals))

    def _level(self, name: str) -> None:
        file, level = self._shelf.path / f"{name}.toml", self._levels.get(name)
        content, codes = read_bytes(file), set[str]()
        if level:
            plain, codes = without_codes(level.name, self._players, self._originals)
            # A file kept its first name when the level got another, so only one that matches is known to be harmless.
            if plain == level.name and re.sub(r"_\d+$", "", name) in (safe_name(plain), plain):
                self._ids[name] = name
                return
            renamed = replace(level, name=plain)
            content = format_level(renamed).encode()
            self._versions[version_of(level)] = version_of(renamed)
        self._write(file.with_stem(self._ids[name]), content, like=file)
        self._removals.append(file.relative_to(self._workspace.root).as_posix())
        for code in codes:
            self._designed(self._players[code], self._ids[name], Designed())

    def _series(self, file: Path) -> None:
        try:
            old = read_record(_FirstSeries, file)
        except InputError:
            return
        presets = [name.removeprefix(_PRESET) for name in old.clones if name.startswith(_PRESET)]
        ids = {code: player.path.name for code, player in self._players.items() if player.path.name in old.clones}
        series = Series(presets=presets, steps=old.steps)
        for step in series.steps:
            step.level = self._ids[step.level]
            step.version = self._versions.get(step.version, step.version)
            step.preview, designed = take_out_players(step.preview or {"warnings": []}, ids, presets)
            for player, record in designed.items():
                self._designed(self._workspace.player(player), step.level, record)
        if len(presets) + len(ids) < len(old.clones):
            series = series.without_predictions()
        self._write(file, series.model_dump_json(indent=1), like=file)

    def _draft(self, file: Path) -> None:
        try:
            draft = json.loads(file.read_bytes())
            draft["level"]["name"] = self._plain(draft["level"]["name"])
            draft["of"] = draft["of"] and self._ids[draft["of"]]
            draft["seen"] = self._versions.get(draft["seen"], draft["seen"])
        except (ValueError, LookupError, TypeError):
            return
        self._write(file, json.dumps(draft, indent=1), like=file)

    def _queue(self, file: Path) -> None:
        try:
            record = read_record(PlayerRecord, file)
            levels = [replace(entry.level, name=self._plain(entry.level.name)) for entry in record.queue]
        except InputError:
            return
        queue = [
            entry if level.name == entry.level.name else entry.model_copy(update={"toml": format_level(level)})
            for entry, level in zip(record.queue, levels, strict=True)
        ]
        if queue != record.queue:
            self._write(file, record.model_copy(update={"queue": queue}).model_dump_json(indent=1))

    def _runs(self, visit_file: Path) -> None:
        """Renames the level in a visit's runs. Its clone gets their new hashes, so that it stays valid."""
        replacements = {}
        for file in visit_file.parent.glob("*/*.csv"):
            content = read_bytes(file)
            name = note_in(content, "level")
            if name and note_in(content, "level_grid") and (plain := self._plain(name)) != name:
                self._write(file, renamed := with_notes(content, {"level": plain}))
                replacements[hashlib.sha256(content).hexdigest()] = hashlib.sha256(renamed).hexdigest()
                for escaped in (False, True):
                    replacements[json.dumps(name, ensure_ascii=escaped)[1:-1]] = json.dumps(plain)[1:-1]
        if replacements and (clone := visit_file.with_name("clone.json")).is_file():
            content = read_bytes(clone)
            for old in sorted(replacements, key=len, reverse=True):
                # A name that was only a code is also the clone's player, which stays.
                if old not in self._players:
                    content = content.replace(old.encode(), replacements[old].encode())
            self._write(clone, content)

    def _plain(self, name: str) -> str:
        return name and without_codes(name, self._players, self._originals)[0]

    def _designed(self, player: PlayerFolder, level: str, record: Designed) -> None:
        PlayerFolder(self._staged / "players" / player.path.name).designs.keep(level, record)

    def _write(self, file: Path, content: str | bytes, like: Path | None = None) -> None:
        """Stages a file. It gets the time of `like`, by which the Levels page sorts."""
        write_whole(staged := self._staged / file.relative_to(self._workspace.root), content)
        if like:
            os.utime(staged, ns=(like.stat().st_atime_ns, like.stat().st_mtime_ns))
