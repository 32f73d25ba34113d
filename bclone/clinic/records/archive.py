"""One player's data as a ZIP file, and back."""

import io
import re
import shutil
import zipfile
import zlib
from pathlib import Path

from bclone.clinic.records.damage import ASIDE
from bclone.clinic.records.imported import IMPORTED
from bclone.clinic.records.names import SAFE_NAME
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.visit_folder import STATUSES, glance
from bclone.clinic.records.workspace import FORMAT, Version, Workspace
from bclone.traces.errors import InputError, check_version
from bclone.traces.files import MAX_BYTES, write_whole
from bclone.traces.records import read_record
from bclone.traces.trace import SIMULATED

_MARKER = "export.json"
_MOST_FILES, _MOST_UNPACKED_BYTES = 20_000, 1_000_000_000
_NAME = rf"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\b(?!-)){SAFE_NAME}"
_FOLDERS = "|".join((*STATUSES, "board"))
# Only these are packed or unpacked, so no name in an archive can lead out of the player's folder.
_MEMBER = re.compile(
    rf"player\.json|{_NAME}/(?:(?:visit|clone|training)\.json|(?:{_FOLDERS})/{_NAME}\.csv"
    rf"|(?:{ASIDE}|{IMPORTED})/{_NAME}\.(?:csv|json))"
)


def export_player(player: PlayerFolder) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(_MARKER, Version().model_dump_json())
        for file in sorted(player.path.rglob("*")):
            if _MEMBER.fullmatch(name := file.relative_to(player.path).as_posix()):
                archive.write(file, name)
    return packed.getvalue()


def restore_player(workspace: Workspace, packed: bytes) -> PlayerFolder:
    """All of it or nothing, and never over an existing player."""
    draft = PlayerFolder(workspace.new_draft())
    try:
        _unpack(packed, draft.path)
        _check(draft)
        return workspace.adopt(draft)
    except InputError as error:
        inside = f"In the export, {Path(error.file).name}: " if error.file else ""
        raise InputError(f"{inside}{error.problem} Nothing was restored.") from None
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)


def _unpack(packed: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_members(members)
            for member in members:
                with archive.open(member) as stream:
                    # Asking for the declared size bounds the memory, whatever the data unpacks to.
                    write_whole(folder / member.filename, stream.read(member.file_size + 1))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise InputError("this is not a whole ZIP file without a password. Choose one that Export wrote.") from None
    check_version("export format", read_record(Version, folder / _MARKER).format, FORMAT, None)
    (folder / _MARKER).unlink()


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    names, sizes = [member.filename for member in members], [member.file_size for member in members]
    if _MARKER not in names or "player.json" not in names:
        raise InputError("this ZIP file is not a player's export. Choose one that Export wrote.")
    if len(names) > _MOST_FILES or max(sizes) > MAX_BYTES or sum(sizes) > _MOST_UNPACKED_BYTES:
        raise InputError(f"the export is past the limit of {_MOST_FILES:,} files, 200 MB each and 1 GB in all.")
    if len({name.lower() for name in names}) < len(names):
        raise InputError("the export holds two files of the same name.")
    for member in members:
        usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not (usual and (member.filename == _MARKER or _MEMBER.fullmatch(member.filename))):
            raise InputError(f"the export holds {member.filename[:80]!r}, which the studio did not write.")


def _check(draft: PlayerFolder) -> None:
    """A damaged visit or run comes back as it was, and the pages name it. Refusing would lose all the rest."""
    if not draft.record.simulated and any(
        glance(file).meta.get("player") == SIMULATED for visit in draft.visits() for file in visit.files()
    ):
        raise InputError("the export holds simulated runs under a real player's code.")
