"""For the quest's map editor."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

router = APIRouter(prefix="/games/quest")

# The solver's time doubles with each monster.
_MOST_MONSTERS_SOLVED = 10


@router.post("/map")
def check(level: Annotated[str, Body(max_length=20_000)], seed: Annotated[int, Body()] = 0) -> dict[str, Any]:
    """The text of a built-in or a drafted map, and whether it can be won, if that is known."""
    from bclone.physics.quest.solver import is_winnable
    from bclone.studio.games.quest import map_of

    found = map_of(level, seed)
    small = sum(entity.kind in ("monster", "teleport") for entity in found.entities) <= _MOST_MONSTERS_SOLVED
    return {"text": found.text, "winnable": is_winnable(found) if small else None}
