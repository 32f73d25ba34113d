"""A level as the editor holds it."""

from typing import Annotated

from pydantic import BaseModel, Field

from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import level_from_table
from bclone.traces.errors import InputError

# Beyond these, a cell is too small to paint and a preview is no longer quick.
_LARGEST_SIDE, _LONGEST_SECONDS = 128, 3600


class Draft(BaseModel):
    name: Annotated[str, Field(max_length=200)]
    rows: list[str]
    locked: list[str]
    time_limit: float
    rim: bool
    physics: dict[str, float]

    def level(self) -> Level:
        grids = {"grid": "\n".join(self.rows), "locked": "\n".join(self.locked), "name": self.name.strip() or "level"}
        return check_editable(level_from_table(self.model_dump(exclude={"rows"}) | grids))


def check_editable(level: Level) -> Level:
    if max(level.grid.shape) > _LARGEST_SIDE or level.time_limit > _LONGEST_SECONDS:
        raise InputError(
            f"the studio takes levels of up to {_LARGEST_SIDE} cells a side and {_LONGEST_SECONDS} seconds. "
            "The command line takes larger ones."
        )
    return level
