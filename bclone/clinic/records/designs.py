"""Designed levels. A series holds their order and predictions, and only a player's folder says whom they were for."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel


class Step(BaseModel):
    #: The level's identity, and the version of it that the prediction is for.
    level: str
    version: str
    #: None for a level that was picked from a catalogue.
    target: float | None
    #: It names nobody. None once a player whom it was for has been deleted.
    preview: dict[str, Any] | None = None
    shortfall: str | None = None


class Series(BaseModel):
    """The content of `ID.series.json`: levels that were designed to be played in order."""

    format: Literal[2] = 2
    #: The built-in players whom it was designed for.
    presets: list[str] = []
    steps: list[Step]

    def without_predictions(self) -> "Series":
        steps = [step.model_copy(update={"preview": None, "shortfall": None}) for step in self.steps]
        return self.model_copy(update={"steps": steps})


class Designed(BaseModel):
    """The content of `designs/LEVEL.design.json` in a player's folder: that level was designed for them."""

    format: Literal[1] = 1
    #: What the prediction said about their clone.
    warnings: list[str] = []


def take_out_players(
    preview: Mapping[str, Any], players: Mapping[str, str], presets: list[str]
) -> tuple[dict[str, Any], dict[str, Designed]]:
    """Splits a prediction into what names nobody, and what is kept with each player.

    Args:
        players: Each player's identity, by the name that the prediction has for them.
    """
    general: list[str] = []
    designed = {identity: Designed() for identity in players.values()}
    names = [*players, *presets]
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    for warning in preview["warnings"]:
        if len(names) == 1:
            about, text = names, warning
        elif found := re.match(f"((?:(?:{any_name})(?:, |: ))+)(?<=: )", warning):
            about, text = re.findall(f"({any_name})(?:, |: )", found[1]), warning[found.end() :]
        else:
            about, text = [], warning
        for name in players.keys() & about:
            designed[players[name]].warnings.append(text)
        if not players.keys() & about:
            general.append(warning)
        elif built_in := [name for name in about if name in presets]:
            general.append(f"{', '.join(built_in)}: {text}")
    nameless = {key: value for key, value in preview.items() if key not in ("player", "level")}
    return nameless | {"warnings": general}, designed
