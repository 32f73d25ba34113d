"""A player's up-to-date clone: what it rests on, its file, and a run of it."""

from typing import Any

from fastapi import APIRouter, Response

from bclone.clinic.records.learning import evidence_of
from bclone.core.clones.profile import Profile
from bclone.core.play.simulation import simulate
from bclone.studio.state import ThePlayer, TheStudio
from bclone.studio.views import download, path_view

router = APIRouter(prefix="/players/{player}")


@router.get("/clone")
def show(studio: TheStudio, owner: ThePlayer) -> dict[str, Any] | None:
    if not (evidence := evidence_of(owner)):
        return None
    fitted, conditions = _runs_in(evidence.fit), evidence.visit.record.conditions
    return {
        "device": conditions.device,
        "fitted_on": conditions.date,
        "fitted_runs": fitted,
        "learnt_on": evidence.last_visit.record.conditions.date,
        "learnt_runs": _runs_in(studio.roster.clone(owner.path.name).profile) - fitted,
        "unlike_runs": evidence.unlike,
    }


def _runs_in(profile: Profile | None) -> int:
    return len(profile.fit.traces) if profile and profile.fit else 0


@router.get("/clone/file")
def file(studio: TheStudio, owner: ThePlayer) -> Response:
    profile = studio.roster.clone(owner.path.name).profile
    assert profile
    return download(profile.model_dump_json(indent=1), f"clone-{owner.path.name[-8:]}.json", "application/json")


@router.get("/ghost")
def ghost(studio: TheStudio, owner: ThePlayer, level: str, seed: int = 0, visit: str = "") -> dict[str, Any]:
    """One run to race against: of that visit's clone if it has one, or else of the player's."""
    own = owner.clone_of(owner.visit(visit)) if visit else None
    clone = own or studio.roster.clone(owner.path.name).profile
    return path_view(simulate(studio.level(level, owner)[0].settled(), clone, seed=seed)[0])
