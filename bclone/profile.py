"""A fitted player, and how it was fitted. It holds a player code, never a name or a path."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from bclone.traces.errors import InputError, check_version
from bclone.traces.files import read_text, write_whole

FORMAT = 1


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class TraceNote(_Model):
    """Identifies a recording by its content; file names often hold a person's name."""

    sha256: str
    seconds: float


class Provenance(_Model):
    traces: list[TraceNote]
    settings: dict[str, Any]
    seed: int
    versions: dict[str, str]
    #: `budget`, `exact`, `settled`, `interrupted`, or the stopping condition that held.
    stopped: str
    #: Candidates whose simulation gave no finite score.
    failures: int


class CurvePoint(_Model):
    evaluations: int
    stage: str
    score: float
    error: float


class Checks(_Model):
    """Whole-run errors on the fitted recordings."""

    #: The game's own engine, and the mean distance between its runs and those of the search's engine.
    engine: str
    engine_gap: float
    start_error: float
    default_error: float


class Profile(_Model):
    """The result of `fit`. Anything that takes an agent takes a profile too.

    Attributes:
        params: Every parameter of the agent, fitted or not.
        error: The mean whole-run Euclidean distance to the fitted recordings.
        simulated: Whether any of the recordings came from a simulated player.
    """

    format: int = FORMAT
    domain: str
    rules: int = 1
    agent: str
    player: str | None = None
    simulated: bool = False
    params: dict[str, bool | int | float | str]
    free: list[str] = []
    error: float | None = None
    evaluations: int = 0
    checks: Checks | None = None
    fit: Provenance | None = None
    curve: list[CurvePoint] = []

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.model_dump_json(indent=1) + "\n")


def load_profile(path: str | Path) -> Profile:
    path = Path(path)
    try:
        content = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"a profile is JSON, and this is not: {error.msg}.", path, error.lineno) from None
    except RecursionError:
        content = None
    if not isinstance(content, dict):
        raise InputError("a profile is one JSON object, as written by 'bclone fit'.", path)
    check_version("profile format", content.get("format", 1), FORMAT, path)
    try:
        return Profile.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2]))
        raise InputError(f"this is not a valid profile: '{key}': {first['msg'].lower()}.", path) from None
