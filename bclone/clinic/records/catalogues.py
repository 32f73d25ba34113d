"""The latest catalogue of levels. As with a series, only a player's folder says that it was made for them."""

from typing import Literal

from pydantic import BaseModel

from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import parse_level


class KeptEntry(BaseModel):
    toml: str
    column: int
    row: int
    kind: str
    win_rate: float
    win_interval: tuple[float, float]
    median_seconds: float
    #: The identity of its copy among the workspace's levels.
    shelved: str | None = None

    @property
    def level(self) -> Level:
        return parse_level(self.toml, self.kind)


class KeptCatalogue(BaseModel):
    """The content of `ID.catalogue.json`. It names nobody."""

    format: Literal[1] = 1
    trait: str
    win_rate_edges: list[float]
    row_labels: list[str]
    #: The built-in players whom it was made for.
    presets: list[str]
    simulated: bool
    warnings: list[str]
    entries: list[KeptEntry]
