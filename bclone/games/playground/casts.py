"""A level of the playground: the yard, and who is in it."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from bclone.controllers.parameters import Params, Value
from bclone.controllers.playground.space import CHILD, EXTENDED
from bclone.core.clones.profile import load_profile
from bclone.physics.playground.plans import RULES
from bclone.traces.errors import InputError, check_version, look_up, unknown
from bclone.traces.records import Strict, checked, read_toml

NAMES = ("Anna", "Bec", "Chloe", "Deb", "Elle", "Fran", "Gina", "Hana")
MIXED = ("case-1", "case-3", "case-4", "friendly")
# Together these bound the memory of a run.
_MOST_CHILDREN, _MOST_CHILD_TICKS = 400, 3_000_000


class Child(Strict):
    """Without a personality, she is played by the agent or the person."""

    name: str = Field(min_length=1, max_length=40)
    personality: str | None = None


class _Ground(Strict):
    name: str = Field(max_length=200)
    ticks: int = Field(default=7200, ge=16, le=72_000)
    width: float = Field(default=40, ge=5, le=1000)
    height: float = Field(default=30, ge=5, le=1000)


class Cast(_Ground):
    """It holds its personalities whole, so it needs no other file."""

    children: tuple[Child, ...] = Field(min_length=3, max_length=_MOST_CHILDREN)
    #: What differs from the agent `child`.
    personalities: dict[str, dict[str, Value]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(set(self.names)) < len(self.children):
            raise ValueError("two children have the same name")
        if len(self.children) * self.ticks > _MOST_CHILD_TICKS:
            raise ValueError(f"children times ticks may be at most {_MOST_CHILD_TICKS:,}")
        for child in self.children:
            if child.personality and child.personality not in self.personalities:
                raise ValueError(f"the personality '{child.personality}' is missing")
        for values in self.personalities.values():
            EXTENDED.space.check(values)
        return self

    @property
    def names(self) -> list[str]:
        return [child.name for child in self.children]

    def params_of(self, personality: str) -> Params:
        return EXTENDED.space.defaults | {"back_off": 0} | EXTENDED.space.check(self.personalities[personality])


class _Entry(Child):
    count: int = Field(default=1, ge=1, le=_MOST_CHILDREN)


class _File(_Ground):
    children: list[_Entry] = Field(max_length=_MOST_CHILDREN)


def _cast(table: _File, path: Path | None = None) -> Cast:
    children = [
        {"name": f"{entry.name} {number + 1}" if entry.count > 1 else entry.name, "personality": entry.personality}
        for entry in table.children
        for number in range(entry.count)
    ]
    names = dict.fromkeys(entry.personality for entry in table.children if entry.personality)
    personalities = {name: _personality(name, path) for name in names}
    return checked(Cast, table.model_dump() | {"children": children, "personalities": personalities}, "yard", path)


def _personality(name: str, yard: Path | None) -> Params:
    """A built-in one, or a file beside the yard's."""
    if name in CHILD.presets or yard is None:
        return CHILD.presets[name]
    if not Path(name).suffix:
        raise unknown("personality", name, CHILD.presets, yard)
    profile = load_profile(file := yard.parent / name)
    try:
        if profile.domain != "playground":
            raise InputError(f"this is a profile for '{profile.domain}', not for 'playground'.")
        check_version("version of the playground rules", profile.rules, RULES, None)
        space = look_up("agent", profile.agent, {agent.name: agent for agent in (CHILD, EXTENDED)}).space
        params = space.defaults | space.check(profile.params)
    except InputError as error:
        raise InputError(error.problem, file) from None
    return {key: value for key, value in params.items() if CHILD.space.defaults.get(key) != value}


def _eight(name: str, personalities: list[str | None]) -> _File:
    return _File(name=name, children=[_Entry(name=n, personality=p) for n, p in zip(NAMES, personalities, strict=True)])


_CASE_5: list[str | None] = [personality for personality in MIXED for _ in range(2)]
_BUILT_IN = {
    table.name: table
    for table in (
        _eight("alike", [None] * len(NAMES)),
        *(
            _eight(name, [None if name == other else p for other, p in zip(NAMES, _CASE_5, strict=True)])
            for name in NAMES
        ),
        _eight("case-5", _CASE_5),
        _File(name="crowd", width=200, height=150, children=[_Entry(name=p, personality=p, count=50) for p in MIXED]),
    )
}
LEVELS = tuple(_BUILT_IN)


def load_cast(level: Cast | str | Path | None) -> Cast:
    if isinstance(level, Cast):
        return level
    if level is None or level in _BUILT_IN:
        return _cast(_BUILT_IN[str(level or LEVELS[0])])
    if (name := str(level).removeprefix("child:")) != str(level):
        others = [each for each in NAMES if each != name][-7:]
        children = [
            {"name": each, "personality": own} for each, own in zip([name, *others], [None, *_CASE_5[1:]], strict=True)
        ]
        return _cast(checked(_File, {"name": "one-child", "children": children}, "child"))
    if not (Path(level).suffix or Path(level).exists()):
        raise unknown("level", str(level), LEVELS)
    return _cast(read_toml(_File, Path(level), "yard", name=Path(level).stem), Path(level))


def recast(cast: Cast, wanted: Cast) -> Cast:
    """With the children who have no personality in `wanted` left to the agent. Theirs is forgotten."""
    names = [child.name for child in wanted.children if not child.personality]
    if missing := [name for name in names if name not in cast.names]:
        raise InputError(unknown("child", missing[0], cast.names).problem)
    children = tuple(Child(name=child.name) if child.name in names else child for child in cast.children)
    return cast.model_copy(update={"children": children})
