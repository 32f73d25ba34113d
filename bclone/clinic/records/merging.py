"""Adding to a workspace what a backup has and it lacks. Nothing is lost, so it is safe to do twice."""

import shutil
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from bclone.clinic.records.answers import KeptAnswers
from bclone.clinic.records.damage import damage_in, place_aside
from bclone.clinic.records.names import new_id
from bclone.clinic.records.player_folder import LONGEST_CODE, PlayerFolder
from bclone.clinic.records.visit_folder import STATUSES, VisitFolder, glance
from bclone.clinic.records.workspace import Workspace
from bclone.traces.errors import InputError
from bclone.traces.files import patiently, read_bytes, write_whole


@dataclass
class Restored:
    #: How many were added of each kind, such as "player" or "visit".
    added: Counter[str] = field(default_factory=Counter)
    #: A sentence for everything that differed from the backup.
    differences: list[str] = field(default_factory=list)


def merge(backup: Workspace, workspace: Workspace) -> Restored:
    """Moves what is missing out of the unpacked backup, into the workspace."""
    restored = Restored()
    moved = {name for _, name in _places(workspace) - _places(backup)}
    before = {player.code for player in workspace.players()}
    codes = [player.code for player in backup.players()]
    gone = [each.code for each in backup.players() if not (workspace.root / "players" / each.path.name).exists()]
    for player in backup.players():
        _merge_player(player, workspace, moved, restored)
    # In a workspace that the backup is of, a missing player may have been deleted at their own request.
    if before.intersection(codes) and (back := [code for code in gone if code and code not in before]):
        restored.differences.append(
            f"The backup brought back {', '.join(back)}. Delete again anyone who was deleted on purpose."
        )
    _merge_levels(backup, workspace, restored)
    restored.added["recording of another game"] += merge_games(backup, workspace)
    quest_map = Path("games/quest/map.json")
    if (backup.root / quest_map).exists() and _add_or_compare(backup.root / quest_map, workspace.root / quest_map):
        restored.differences.append("The quest's drafted map differs from the backup's, and stays as it is here.")
    KeptAnswers(workspace.answers_file).add_missing(KeptAnswers(backup.answers_file))
    restored.added = +restored.added
    return restored


def merge_games(backup: Workspace, workspace: Workspace) -> int:
    """Adds the other games' missing files, and gives the number of recordings among them."""
    added = 0
    for folder in (file.parent for file in sorted(backup.root.glob("games/*/*/player.json"))):
        home = workspace.root / folder.relative_to(backup.root)
        known = {file.read_bytes() for file in home.glob("runs/*.jsonl")}
        for file in folder.glob("*.json"):
            _add_or_compare(file, home / file.name)
        for file in sorted(folder.glob("runs/*.jsonl")):
            if file.read_bytes() not in known:
                place = home / "runs" / file.name
                _move(file, place.with_stem(f"{file.stem}-{new_id()}") if place.exists() else place)
                added += 1
    return added


def _places(workspace: Workspace) -> set[tuple[str | None, str]]:
    """Each visit's and each recording's name with its player's code, to tell what was moved since the backup."""
    return {
        (code, path.name)
        for code, player in ((player.code, player) for player in workspace.players())
        for visit in player.visits()
        for path in (visit.path, *visit.files(), *visit.path.glob("imported/*"))
    }


def _merge_player(player: PlayerFolder, workspace: Workspace, moved: set[str], restored: Restored) -> None:
    place = workspace.root / "players" / player.path.name
    if (code := player.code) is None:
        restored.differences.append("A player's details are damaged in the backup.")
        if not place.exists():
            restored.added.update(player=1, visit=len(player.visits()))
            _move(player.path, place)
        return None
    if (details := place / "player.json").exists() and not PlayerFolder(place).code and not workspace.player_with(code):
        _repair(details, player.path / "player.json", place / f"player-damaged-{new_id()}.json", restored)
    free_code = code
    for number in count(1):
        if (here := workspace.player_with(free_code)) is None:
            break
        if _is_same_person(here, player):
            return _merge_visits(player, here, moved, restored)
        suffix = " (restored)" if number == 1 else f" (restored {number})"
        free_code = code[: LONGEST_CODE - len(suffix)] + suffix
    if free_code != code:
        player.update(code=free_code)
        restored.differences.append(
            f"The {code} who was here shares no visit with the backup's, and may be another person. "
            f"The backup's is now {free_code}."
        )
    if _drop_moved(player, moved):
        restored.differences.append(f"What was moved from {code} to another player since the backup stays there.")
    restored.added.update(player=1, visit=len(player.visits()))
    workspace.adopt(player, None if place.exists() else place.name)
    return None


def _drop_moved(player: PlayerFolder, moved: set[str]) -> bool:
    """Takes the visits and recordings that are now another's out of the unpacked backup, and says if there were any."""
    visits = [visit.path for visit in player.visits() if visit.path.name in moved]
    for visit in visits:
        patiently(shutil.rmtree, visit)
    files = [file for visit in player.visits() for file in visit.files() if file.name in moved]
    for file in files:
        patiently(file.unlink)
    return bool(visits or files)


def _is_same_person(here: PlayerFolder, backed_up: PlayerFolder) -> bool:
    """A code is not enough, since another clinic or a later patient may have the same."""
    own, theirs = ({visit.path.name for visit in player.visits()} for player in (here, backed_up))
    return bool(own & theirs) or not theirs or (not own and here.path.name == backed_up.path.name)


def _merge_visits(player: PlayerFolder, here: PlayerFolder, moved: set[str], restored: Restored) -> None:
    if here.record.simulated != player.record.simulated:
        restored.differences.append(f"Only one of the two called {here.code} is simulated, so nothing was added.")
        return
    changed = ["their details"] if _add_or_compare(player.path / "player.json", here.path / "player.json") else []
    for file in player.designs.path.glob("*.json"):
        _add_or_compare(file, here.designs.path / file.name)
    for visit in player.visits():
        home = VisitFolder(here.path / visit.path.name)
        if home.path.exists():
            _repair_visit(visit, home, restored)
            if _merge_files(visit, home, moved, restored):
                changed.append(f"the visit of {visit.path.name[:10]}")
        elif visit.path.name in moved:
            changed.append(f"whose the visit of {visit.path.name[:10]} is")
        else:
            for file in visit.path.glob("*/*"):
                if file.name in moved:
                    patiently(file.unlink)
            _move(visit.path, home.path)
            restored.added["visit"] += 1
    if changed:
        what = ", ".join(dict.fromkeys(changed))
        restored.differences.append(f"For {here.code}, what is here differs from the backup and is kept: {what}.")


def _repair_visit(visit: VisitFolder, home: VisitFolder, restored: Restored) -> None:
    """Takes from the backup each file that can be read there and not here."""
    if damaged := {each.file for each in damage_in(home)}:
        for name in damaged - {each.file for each in damage_in(visit)}:
            if (visit.path / name).exists() and (file := home.path / name).exists():
                _repair(file, visit.path / name, place_aside(home, file), restored)


def _repair(damaged: Path, sound: Path, aside: Path, restored: Restored) -> None:
    write_whole(aside, read_bytes(damaged))
    write_whole(damaged, read_bytes(sound))
    restored.differences.append(f"The damaged file {damaged.name} was set aside, and the backup's took its place.")


def _merge_files(visit: VisitFolder, home: VisitFolder, moved: set[str], restored: Restored) -> bool:
    """Adds a visit's missing files, and says whether any other differs."""
    differs = _add_or_compare(visit.path / "visit.json", home.path / "visit.json")
    own = {file.name: file for file in home.files()}
    for file in sorted(file for file in visit.path.rglob("*") if file.is_file()):
        place = home.path / file.relative_to(visit.path)
        is_run = file.parent.name in STATUSES
        if (is_run and own.get(file.name, place) != place) or (file.name in moved and not place.exists()):
            differs = True
        elif place.exists():
            differs |= _add_or_compare(file, place)
        else:
            if file.parent.name == "runs" and not _may_count(file, home):
                place = home.path / "left-out" / file.name
            _move(file, place)
            restored.added["run" if is_run else "other file of a visit"] += 1
    return differs


def _may_count(run: Path, home: VisitFolder) -> bool:
    try:
        return home.takes(glance(run).meta)
    except InputError:  # The visit's set-up is damaged, and is rebuilt from the runs that count.
        return True


def _merge_levels(backup: Workspace, workspace: Workspace, restored: Restored) -> None:
    shelf = workspace.shelf.path
    known = {file.read_bytes() for file in shelf.glob("*") if file.is_file()}
    for file in sorted(backup.shelf.path.glob("*")):
        suffix = file.name.partition(".")[2]
        kind = "level" if suffix == "toml" else suffix.removesuffix(".json")
        if not (place := shelf / file.name).exists():
            _move(file, place)
        elif file.read_bytes() in known:
            continue
        elif kind == "series":
            restored.differences.append("A series differs from the backup's, and stays as it is here.")
            continue
        else:
            _move(file, shelf / f"{new_id()}.{suffix}")
            restored.differences.append(f"A {kind} was changed since the backup, so the Levels page now has both.")
        restored.added[kind] += 1


def _add_or_compare(file: Path, place: Path) -> bool:
    """Moves the file to its place if that is free, and otherwise says whether what is there differs."""
    if place.exists():
        return file.read_bytes() != place.read_bytes()
    _move(file, place)
    return False


def _move(path: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    patiently(path.rename, place)
