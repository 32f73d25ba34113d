"""How the chosen clones would do on the level in the editor, and what to change."""

import base64
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.concurrency import run_in_threadpool

from bclone.board.design.audience import AudiencePreview, survey
from bclone.board.design.charts import heat_shades
from bclone.board.design.edits import Suggestion, suggest_edits
from bclone.board.players import find_board_clone, game_of, in_their_game
from bclone.controllers.balance.human import AGENT
from bclone.core.clones.resolving import AgentLike
from bclone.core.play.preview import predict
from bclone.games.balance.preview import Preview
from bclone.physics.balance.level import Level, Physics
from bclone.studio.drafts import Draft
from bclone.studio.roster import PRESET
from bclone.studio.state import TheStudio

#: These change nothing, so they need not wait their turn.
router = APIRouter()

_EDITOR_RUNS, _MOST_IN_DETAIL = 200, 8


@router.get("/clones")
def clones(studio: TheStudio) -> list[dict[str, Any]]:
    found = [
        {"id": player.path.name, **player.record.model_dump(include={"code", "simulated"})}
        | ({"brought": True} if studio.roster.is_brought(player) else {})
        for player in studio.roster.players()
    ]
    # Pages choose the first, which should not be the example.
    found.sort(key=lambda clone: bool(clone["simulated"]))
    return found + [{"id": PRESET + name, "code": name, "simulated": True} for name in AGENT.presets]


@router.post("/physics")
def physics(studio: TheStudio, clones: Annotated[list[str], Body(embed=True)]) -> dict[str, Any]:
    """What counts for these clones where a level states nothing."""
    usual = {key: value for key, value in asdict(Physics()).items() if value is not None}
    return {"game": game_of(list(map(studio.roster.clone, clones))), "usual": usual}


@router.post("/preview")
def preview(
    studio: TheStudio, draft: Draft, clones: Annotated[list[str], Body(max_length=_MOST_IN_DETAIL)]
) -> list[dict[str, Any]]:
    members = list(map(studio.roster.clone, clones))
    level = in_their_game(members, draft.level())
    return [preview_view(predict([each], level, _EDITOR_RUNS, studio.seed)) for each in members]


@router.post("/audience")
def audience(studio: TheStudio, draft: Draft, clones: Annotated[list[str], Body()]) -> dict[str, Any]:
    """For one player, `alone` has the interval, the lean and the warnings of the same runs."""
    members = studio.roster.clones(clones)
    level = in_their_game(members, draft.level())
    if len(members) > 1:
        return preview_view(survey(members, level, studio.seed))
    alone = predict(members, level, _EDITOR_RUNS, studio.seed).summary()
    return preview_view(survey(members, level, studio.seed, _EDITOR_RUNS)) | {"alone": alone}


@router.post("/suggestions")
async def suggestions(
    studio: TheStudio, draft: Draft, clones: Annotated[list[str], Body()], target: Annotated[float, Body(gt=0, le=1)]
) -> list[dict[str, Any]]:
    level, members = await run_in_threadpool(lambda: (draft.level(), studio.roster.clones(clones)))
    agents = [clone.profile or clone.name for clone in members]
    found = await studio.sideline.ask(partial(_suggest, agents, in_their_game(members, level), target, studio.seed))
    return [each.summary() | {"rows": each.level.rows, "time_limit": each.level.time_limit} for each in found]


def _suggest(agents: Sequence[AgentLike], level: Level, target: float, seed: int) -> list[Suggestion]:
    return suggest_edits([find_board_clone(agent) for agent in agents], level, target, seed)


def preview_view(found: Preview | AudiencePreview) -> dict[str, Any]:
    shades = base64.b64encode((255 * heat_shades(found)).astype("u1").tobytes()).decode()
    return found.summary() | {"heat": {"width": found.heat.shape[1], "shades": shades}}
