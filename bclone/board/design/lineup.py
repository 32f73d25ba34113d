"""Tell the players from the levels, among names, files and folders in any order."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bclone.board.design.cautions import about_files
from bclone.core.clones.resolving import warn_of
from bclone.core.contract.registry import agents_of, get_domain
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, level_files_in, load_level
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.files import read_text
from bclone.traces.syntax import parse_json

LevelLike = Level | str | Path

# Read as text, so that a damaged profile is still taken for one.
_PROFILE_KEY = re.compile(r'"(domain|params)"\s*:|^\s*(domain\s*=|\[params\])', re.MULTILINE)


class Entrant(NamedTuple):
    #: The file's stem, with a number if another has the same.
    name: str
    file: Path | None
    level: Level


def sort_arguments(arguments: Sequence[str]) -> tuple[list[str | Path], list[str | Path]]:
    """The players and the levels. A folder of one kind stays as it was given."""
    agents = agents_of(get_domain("balance")).values()
    names = {name for agent in agents for name in (agent.name, *agent.presets)}
    players: list[str | Path] = []
    levels: list[str | Path] = []
    for each in arguments:
        path = Path(each)
        if each in names or each in BUILT_IN:
            (players if each in names else levels).append(each)
        elif path.is_dir():
            profiles, maps = _profiles_in(path), _maps_in(path)
            if not (profiles or maps):
                hint = f" If it holds runs, clone their players with 'bclone fit-many {each} --out clones'."
                raise InputError("this folder holds no profile and no level." + hint, path)
            players += profiles if maps else [each]
            levels += [each] if maps else []
        else:
            (levels if path.is_file() and path.suffix != ".py" and not _is_profile(path) else players).append(each)
    if not levels and len(arguments) > 1 and arguments[-1] not in names and not Path(arguments[-1]).exists():
        levels.append(players.pop())
    if not (players and levels):
        missing = "level" if players else "player"
        raise InputError(f"there is no {missing} among these. Give both, as in: bclone audience clones maps")
    return players, levels


def open_levels(levels: LevelLike | Sequence[LevelLike]) -> tuple[list[Entrant], list[InputError]]:
    """Those that can be read, and what is wrong with each other file. A folder stands for its levels."""
    given = [levels] if isinstance(levels, LevelLike) else levels
    opened, errors, seen = [], [], set()
    said: list[tuple[str, str]] = []
    for each in (member for one in given for member in _members(one)):
        file = None if isinstance(each, Level) or each in BUILT_IN else Path(each)
        if file and file.resolve() in seen:
            continue
        seen.add(file and file.resolve())
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", InputWarning)
                level = load_level(each)
            opened.append(Entrant(file.stem if file else level.name, file, level))
            said += [(opened[-1].name, str(one.message)) for one in caught]
        except InputError as error:
            if not (file and file.is_file()):
                raise
            errors.append(InputError(error.problem, file, error.line))
    if not opened:
        raise errors[0] if errors else InputError("there is no level to play. Give a file, or a folder of them.")
    warn_of(about_files(said))
    return list(_named_apart(opened)), errors


def _named_apart(entrants: Sequence[Entrant]) -> Iterator[Entrant]:
    counts = Counter(each.name for each in entrants)
    taken = set(counts)
    for each in entrants:
        numbered = (f"{each.name} ({number})" for number in range(1, len(entrants) + 1))
        name = each.name if counts[each.name] == 1 else next(name for name in numbered if name not in taken)
        taken.add(name)
        yield each._replace(name=name)


def _members(level: LevelLike) -> Sequence[LevelLike]:
    if isinstance(level, Level) or level in BUILT_IN or not Path(level).is_dir():
        return [level]
    if not (maps := _maps_in(Path(level))):
        raise InputError("this folder holds no level.", level)
    return maps


def _profiles_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.json")) if _is_profile(path)]


def _maps_in(folder: Path) -> list[Path]:
    """JSON that is too damaged to tell what it was counts as a level among levels, so that it is reported."""
    # `fit` and `types` leave pictures beside their profiles.
    drawn = tuple(name for path in _profiles_in(folder) for name in (f"{path.stem}-", "types."))
    maps = [path for path in level_files_in(folder) if not (path.suffix == ".png" and path.name.startswith(drawn))]
    others = [path for path in sorted(folder.glob("[!.]*.json")) if path not in maps] if maps else []
    return maps + [path for path in others if not (_is_profile(path) or _is_json(path))]


def _is_profile(path: Path) -> bool:
    with suppress(InputError):
        return bool(_PROFILE_KEY.search(read_text(path)))
    return False


def _is_json(path: Path) -> bool:
    with suppress(InputError):
        parse_json(read_text(path))
        return True
    return False
