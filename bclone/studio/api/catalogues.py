"""Making a catalogue, and taking its levels to the editor or into a series."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel

from bclone.board.catalogue.catalogue import Catalogue, catalogue
from bclone.board.catalogue.traits import TRAITS
from bclone.clinic.records.catalogues import KeptCatalogue, KeptEntry
from bclone.clinic.records.designs import Series, Step, take_out_players
from bclone.clinic.records.names import MissingError, new_id
from bclone.clinic.records.shelf import version_of
from bclone.clinic.records.workspace import Workspace
from bclone.core.seeds import derive
from bclone.physics.balance.level_files import format_level
from bclone.studio.api.designs import LONGEST_SERIES
from bclone.studio.audiences import Audience, audience_view, warnings_about_players
from bclone.studio.jobs import Job
from bclone.studio.state import TheStudio
from bclone.studio.views import level_view
from bclone.traces.errors import InputError, look_up

router = APIRouter(prefix="/catalogue")

_FIGURES = {"win_rate", "win_interval", "median_seconds"}


class Order(BaseModel):
    clones: list[str]
    trait: str = "length"
    grow_from: list[str] = []


@router.post("")
def start(studio: TheStudio, order: Order) -> Job:
    workspace, audience = studio.workspace, Audience.of(studio.roster, order.clones)
    look_up("trait", order.trait, TRAITS)
    # Another seed for each order, or asking again would give the same levels.
    seed = derive(studio.seed, " ".join(workspace.catalogues.names()))
    originals = list(map(workspace.shelf.load, order.grow_from))
    work = partial(catalogue, audience.agents, trait=order.trait, grow_from=originals, seed=seed)

    def keep(found: Catalogue) -> None:
        general, designed = take_out_players({"warnings": found.warnings}, audience.players, audience.presets)
        facts = KeptEntry.model_fields.keys() - {"toml", "shelved"}
        kept = KeptCatalogue(
            trait=order.trait,
            win_rate_edges=found.win_rate_edges,
            row_labels=found.row_labels,
            presets=audience.presets,
            simulated=found.simulated,
            warnings=general["warnings"],
            entries=[
                KeptEntry(toml=format_level(each.level), **{key: getattr(each, key) for key in facts})
                for each in found.entries
            ],
        )
        name, earlier = new_id(), workspace.catalogues.names()
        # The players first, so that a crash leaves no catalogue that would outlive them.
        for player, record in designed.items():
            workspace.player(player).designs.keep(name, record)
        workspace.catalogues.keep(name, kept)
        for each in earlier:
            workspace.forget_catalogue(each)

    job = Job(f"Making a catalogue for {audience.who}", "catalogue", players=tuple(audience.players.values()))
    return studio.jobs.start(job, work, keep)


@router.get("")
def show(studio: TheStudio) -> dict[str, Any]:
    kept, problems = studio.workspace.catalogues.everything()
    return {
        "traits": {name: trait.label for name, trait in TRAITS.items()},
        "latest": next((_view(studio.workspace, name, each) for name, each in kept.items()), None),
        "problem": next(iter(problems.values()), None),
    }


def _view(workspace: Workspace, name: str, kept: KeptCatalogue) -> dict[str, Any]:
    players = workspace.designed_for([name])
    return audience_view(players, kept.presets) | {
        "id": name,
        "trait": kept.trait,
        "simulated": kept.simulated,
        "columns": [f"{100 * first:.0f} to {second:.0%}" for first, second in pairwise(kept.win_rate_edges)],
        "rows": kept.row_labels,
        "warnings": [*kept.warnings, *warnings_about_players(players, kept.presets, name)],
        "entries": [each.model_dump(exclude={"toml"}) | {"level": level_view(each.level)} for each in kept.entries],
    }


@router.post("/{name}/levels")
def take_level(studio: TheStudio, name: str, entry: Annotated[int, Body(embed=True)]) -> dict[str, str]:
    return {"id": _shelve(studio.workspace, name, [entry]).steps[0].level}


@router.post("/{name}/series")
def take_series(
    studio: TheStudio,
    name: str,
    entries: Annotated[list[int], Body(embed=True, min_length=2, max_length=LONGEST_SERIES)],
) -> dict[str, str]:
    studio.workspace.series.keep(series := new_id(), _shelve(studio.workspace, name, list(dict.fromkeys(entries))))
    return {"id": series}


def _shelve(workspace: Workspace, name: str, picked: Sequence[int]) -> Series:
    """Puts entries among the workspace's levels, unless they are there unchanged."""
    if name not in workspace.catalogues.names():
        raise InputError("this catalogue has been replaced or deleted. Reload the page.")
    kept, players, steps = workspace.catalogues.load(name), workspace.designed_for([name]), []
    if not set(picked) <= set(range(len(kept.entries))):
        raise MissingError("level")
    for entry in (kept.entries[index] for index in picked):
        version = version_of(entry.level)
        if not entry.shelved or workspace.shelf.version(entry.shelved) != version:
            entry.shelved = workspace.shelf.add(entry.level)
        for player in players:
            player.designs.keep(entry.shelved, player.designs.load(name))
        preview = entry.model_dump(include=_FIGURES) | kept.model_dump(include={"simulated", "warnings"})
        steps.append(Step(level=entry.shelved, version=version, target=None, preview=preview))
    workspace.catalogues.keep(name, kept)
    return Series(presets=kept.presets, steps=steps)
