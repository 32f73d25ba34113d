"""A level as the editor holds it."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import level_from_table
from bclone.traces.errors import InputError

# Beyond these, a cell is too small to paint and a preview is no longer quick.
_LARGEST_SIDE, _LONGEST_SECONDS = 128, 3600
# As the editor labels its fields.
_FIELDS = {
    "time_limit": "the time limit",
    "max_tilt": "the full tilt",
    "damping": "the drag",
    "restitution": "the bounce",
    "ball_radius": "the ball radius",
    "disturbance": "the jostling",
    "rolling": "the rolling share",
    "cell": "the cell",
    "ramp_lean": "the ramps' lean",
    "ramp_speed": "the climbing speed",
}


class Draft(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    name: Annotated[str, Field(max_length=200)]
    rows: list[str]
    locked: list[str]
    time_limit: float
    rim: bool
    physics: dict[str, float]

    def level(self) -> Level:
        grids = {"grid": "\n".join(self.rows), "locked": "\n".join(self.locked), "name": self.name.strip() or "level"}
        try:
            return check_editable(level_from_table(self.model_dump(exclude={"rows"}) | grids))
        except InputError as error:
            key, _, rest = error.problem.partition(" ")
            raise InputError(f"{_FIELDS.get(key, key)} {rest}") from None


class KeptDraft(BaseModel):
    """The content of `NAME.draft.json`: unsaved work, which need not be playable."""

    format: Literal[1] = 1
    level: Draft
    #: The level that it began as, and the version that this had then.
    of: str | None = None
    seen: str | None = None

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        rows, locked = self.level.rows, self.level.locked
        across = len(rows[0]) if rows else 0
        if not (across and max(across, len(rows)) <= _LARGEST_SIDE and len(locked) == len(rows)) or not all(
            re.fullmatch(f"[{symbols}]{{{across}}}", row)
            for symbols, grid in (("#.OSG1-46-9", rows), (".x", locked))
            for row in grid
        ):
            raise ValueError(f"a draft is a rectangle of the editor's cells, up to {_LARGEST_SIDE} a side")
        return self


def check_editable(level: Level) -> Level:
    if max(level.grid.shape) > _LARGEST_SIDE or level.time_limit > _LONGEST_SECONDS:
        raise InputError(
            f"the studio takes levels of up to {_LARGEST_SIDE} cells a side and {_LONGEST_SECONDS} seconds. "
            "The command line takes larger ones."
        )
    return level
