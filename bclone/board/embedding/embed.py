"""Write a clone, a logger and a scene's script into a game's folder."""

import warnings
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from bclone.board.embedding.contents import contents_of
from bclone.board.embedding.languages import LANGUAGES
from bclone.board.players import find_board_clone, in_their_game
from bclone.core.clones.resolving import AgentLike, warn_of
from bclone.games.balance.domain import Balance
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.traces.errors import InputError, InputWarning, look_up
from bclone.traces.files import check_writable, read_bytes, write_whole

LevelLike = Level | str | Path


def embed(
    agent: AgentLike,
    levels: LevelLike | Sequence[LevelLike],
    params: Mapping[str, object] | None = None,
    *,
    language: str,
    out: str | Path,
    name: str | None = None,
) -> list[Path]:
    """Write a clone of the board as source code. The files are the clone, a logger, and a script for the scene.

    Files from an earlier call are replaced, unless they were edited.

    Args:
        agent: A profile or its file, or the name of an agent or a preset.
        levels: Those that the clone can play and the logger can log. The game asks for each by its name.
            They take the physics and the scale of the clone's game, wherever they state none.
        params: Values that replace the agent's own.
        language: `csharp`, `gdscript` for Godot 4, or `gdscript3` for Godot 3.
        out: A folder.
        name: What the source calls the clone. Without it, neither the player's code nor the profile's file is named.
    """
    chosen = look_up("language", language, LANGUAGES)
    clone = find_board_clone(agent, params)
    *libraries, scene = paths = [Path(out) / file for file in chosen.files.values()]
    for path in paths:
        check_writable(path)
    if edited := next(filter(_was_edited, libraries), None):
        raise InputError("this file was edited, or bclone did not write it. Move it, or choose another folder.", edited)
    distinct = [in_their_game([clone], level) for level in _distinct(levels)]
    sources = chosen.render(contents_of(clone, distinct, name or ("the clone" if clone.profile else clone.name)))
    warn_of(clone.doubts)
    for level in distinct if clone.profile else ():
        previewer = Balance.previewer
        if unseen := previewer.beyond_recordings(clone, previewer.examples(clone, level, None, 0)):
            warn_of([f"The recordings never showed {'; '.join(unseen)}. On {level.name} the clone's play is a guess."])
    if _was_edited(scene):
        warnings.warn(f"{scene} was edited, so it is kept. Delete it to get a new one.", InputWarning, stacklevel=2)
        del sources[scene.name]
    for file, source in sources.items():
        write_whole(Path(out) / file, f"{chosen.comment} {_stamp(source.encode())}\n{source}")
    return paths


def _distinct(levels: LevelLike | Sequence[LevelLike]) -> list[Level]:
    named: dict[str, Level] = {}
    for level in map(load_level, [levels] if isinstance(levels, LevelLike) else levels):
        if named.setdefault(level.name, level) != level:
            raise InputError(
                f"two different levels are named '{level.name}', and the game asks for a level by its name. Leave one "
                "out, or change the name in its file."
            )
    if not named:
        raise InputError("no levels were given. The clone needs its routes through at least one.")
    return list(named.values())


def _stamp(source: bytes) -> str:
    """Editors and version control change white space by themselves, so that does not count."""
    return (
        f"Written by bclone embed, which replaces it unless it is edited ({zlib.crc32(b''.join(source.split())):08x})."
    )


def _was_edited(path: Path) -> bool:
    if not path.exists():
        return False
    first, _, rest = read_bytes(path).partition(b"\n")
    return _stamp(rest).encode() not in first
