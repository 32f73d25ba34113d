"""ZIP files of one player (an export) or of the whole workspace (a backup), and reading either back."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from bclone.clinic.records.merging import Restored, merge, merge_games
from bclone.clinic.records.names import SAFE_NAME, new_id
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.upgrade import upgrade
from bclone.clinic.records.visit_folder import glance
from bclone.clinic.records.workspace import FORMAT, MARKER, Version, Workspace
from bclone.core.clones.profile import Profile
from bclone.traces.errors import InputError, check_version
from bclone.traces.files import MAX_BYTES, write_whole
from bclone.traces.records import read_record
from bclone.traces.trace import SIMULATED

MOST_ARCHIVE_BYTES = 50_000_000_000

_MOST_FILES = 1_000_000
_NAME = rf"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\b(?!-)){SAFE_NAME}"
# Only such names are packed or unpacked, so none in an archive can lead out of its folder.
_MEMBER = re.compile(rf"(?:{_NAME}/){{0,4}}{_NAME}(?:\.draft|\.series|\.design)?\.(?:csv|jsonl?|toml)")
#: It is for other programs. A studio derives its own from the visits, so it is not restored.
_CLONE = "clone.json"
_BACKED_UP = ("players", "levels", "games", "import-answers.json")


class _Kind(NamedTuple):
    name: str
    #: The buttons that write it and that read it.
    written_by: str
    read_by: str

    @property
    def marker(self) -> str:
        return f"{self.name}.json"


_EXPORT = _Kind("export", "Export", "Restore a player")
_BACKUP = _Kind("backup", "Back up everything", "Restore a backup")


def export_player(workspace: Workspace, player: PlayerFolder, out: IO[bytes], clone: Profile | None = None) -> None:
    """Packs the player's folder, what they recorded in other games, and their up-to-date clone."""
    games = _files_in(workspace.root, *workspace.games_of(player))
    _pack(_EXPORT, _files_in(player.path, player.path) | games, out, clone)


def back_up(workspace: Workspace, out: IO[bytes]) -> None:
    _pack(_BACKUP, _files_in(workspace.root, *(workspace.root / name for name in _BACKED_UP)), out)


def restore_player(workspace: Workspace, packed: IO[bytes]) -> PlayerFolder:
    """Adds an exported player: all of them or nothing, and never over an existing player."""
    with _unpacked(_EXPORT, packed, workspace) as found:
        if not found.players():
            raise InputError("this export holds no player.")
        player = workspace.adopt(found.players()[0])
        merge_games(found, workspace)
        return player


def restore_backup(workspace: Workspace, packed: IO[bytes]) -> Restored:
    """Adds what the backup has and the workspace lacks."""
    with _unpacked(_BACKUP, packed, workspace) as found:
        return merge(found, workspace)


def _files_in(root: Path, *places: Path) -> dict[str, Path]:
    """The studio's files in these places, by their path from the root."""
    files = {file.relative_to(root).as_posix(): file for place in places for file in (place, *place.rglob("*"))}
    return {name: file for name, file in sorted(files.items()) if _MEMBER.fullmatch(name) and file.is_file()}


def _pack(kind: _Kind, files: Mapping[str, Path], out: IO[bytes], clone: Profile | None = None) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr(kind.marker, Version().model_dump_json())
        if clone:
            archive.writestr(_CLONE, clone.model_dump_json(indent=1))
        for name, file in files.items():
            archive.write(file, name)


@contextmanager
def _unpacked(kind: _Kind, packed: IO[bytes], workspace: Workspace) -> Iterator[Workspace]:
    """The archive as a checked and upgraded workspace of its own, out of sight in the real one."""
    root = workspace.new_draft()
    try:
        try:
            found = _open(kind, packed, root)
        except InputError as error:
            inside = f"In the {kind.name}, {Path(error.file).name}: " if error.file else ""
            raise InputError(f"{inside}{error.problem} Nothing was restored.") from None
        yield found
    finally:
        shutil.rmtree(root, ignore_errors=True)


def _open(kind: _Kind, packed: IO[bytes], root: Path) -> Workspace:
    player = root / "players" / new_id()
    try:
        with zipfile.ZipFile(packed) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_members(kind, members, shutil.disk_usage(root.parent).free)
            for member in (each for each in members if each.filename != _CLONE):
                name = member.filename
                players_own = kind is _EXPORT and name != kind.marker and not name.startswith("games/")
                with archive.open(member) as stream:
                    # Asking for the declared size bounds the memory, whatever the data unpacks to.
                    write_whole((player if players_own else root) / name, stream.read(member.file_size + 1))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError):
        raise InputError(
            f"this is not a whole ZIP file without a password. Choose one that “{kind.written_by}” wrote."
        ) from None
    check_version(f"{kind.name} format", read_record(Version, root / kind.marker).format, FORMAT, None)
    (root / kind.marker).replace(root / MARKER)
    upgrade(found := Workspace(root))
    for each in found.players():
        # Elsewhere a damaged file comes back as it was, and the pages name it. Refusing would lose all the rest.
        if kind is _EXPORT or each.code:
            _check_player(kind, each)
    return found


def _check_members(kind: _Kind, members: list[zipfile.ZipInfo], free_bytes: int) -> None:
    names, sizes = [member.filename for member in members], [member.file_size for member in members]
    if kind.marker not in names:
        other = _BACKUP if kind is _EXPORT else _EXPORT
        advice = f"Use “{other.read_by}” for it." if other.marker in names else "Choose one that it wrote."
        raise InputError(f"this ZIP file was not written by “{kind.written_by}”. {advice}")
    if len(names) > _MOST_FILES or max(sizes) > MAX_BYTES:
        raise InputError(f"the {kind.name} is past the limit of {_MOST_FILES:,} files of 200 MB each.")
    if sum(sizes) > free_bytes:
        raise InputError(f"the {kind.name} needs {sum(sizes) / 1e6:,.0f} MB, and the disk has less. Free some space.")
    if len({name.lower() for name in names}) < len(names):
        raise InputError(f"the {kind.name} holds two files of the same name.")
    for member in members:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or not _MEMBER.fullmatch(
            member.filename
        ):
            raise InputError(f"the {kind.name} holds {member.filename[:80]!r}, which the studio did not write.")


def _check_player(kind: _Kind, player: PlayerFolder) -> None:
    if not player.record.simulated and any(
        glance(file).meta.get("player") == SIMULATED for visit in player.visits() for file in visit.files()
    ):
        raise InputError(f"the {kind.name} holds simulated runs under a real player's code.")
