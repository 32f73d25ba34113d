"""The quest, live."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from bclone.controllers.quest.learning import learn
from bclone.controllers.quest.planner import Planner
from bclone.core.clones.clone import Clone, Draw
from bclone.core.clones.resolving import find_clone
from bclone.games.quest.levels import LEVELS, dealt, load_map
from bclone.games.quest.planner import PLANNER
from bclone.games.quest.playing import Party
from bclone.games.quest.recordings import Order, episode_of, trace_of
from bclone.physics.quest.maps import Entity, Map, parse_map
from bclone.physics.quest.world import HEALTH, strength
from bclone.studio.games.folder import GameFolder
from bclone.studio.games.session import Opening, Session
from bclone.traces.errors import InputError
from bclone.traces.storage import load
from bclone.traces.trace import Trace

_THOUGHTS_SHOWN = 8


class _Turn(BaseModel):
    order: Order | None = None
    turns: int = Field(default=1, ge=1, le=100)


def map_of(level: str, seed: int) -> Map:
    """A built-in name, or a map's text; never a file."""
    return dealt(load_map(level), seed) if level in LEVELS else parse_map(level, "your map")


class QuestSession(Session):
    @staticmethod
    def clone_before_a_fit(folder: GameFolder) -> Clone:
        """Give the default planner the cases of all the recordings."""
        episodes = []
        for file in folder.runs():
            # 'Clone my play' names a damaged file. Here it must not stand in the way of the others.
            with suppress(InputError):
                episodes.append(episode_of(load(file)[0]))
        if not any(episode.outcome == "won" for episode in episodes):
            raise InputError("your clone learns from games that you have won. Play one to the exit first.")
        return find_clone(replace(PLANNER, memory=learn(episodes)), "quest")

    def __init__(self, opening: Opening, agent: Draw | None) -> None:
        level = map_of(opening.level, opening.seed)
        self._party = Party(level, agent.agent, agent.params, opening.seed, explain=True) if agent else Party(level)

    def scene(self) -> dict[str, Any]:
        level = self._party.episode.level
        return {"grid": level.text.split("\n")[: level.height], "health": HEALTH}

    def act(self, message: str) -> None:
        turn, party = _Turn.model_validate_json(message), self._party
        if turn.order and not party.player:
            party.take(turn.order.given())
        for _ in range(turn.turns if party.player else 0):
            if not party.over:
                party.play_turn()

    def view(self) -> dict[str, Any]:
        party, episode = self._party, self._party.episode
        level, state, hero = episode.level, episode.state, episode.state.hero
        things = [
            {
                "id": index,
                "kind": entity.kind,
                "colour": entity.colour,
                "about": _about(level, entity, state.healths[index]),
            }
            | {
                "at": level.place(state.cells[index]) if state.cells[index] >= 0 else None,
                "blocks": index in state.blocking,
            }
            | {"held": index in hero.held, "worn": index in (hero.weapon, hero.armour)}
            for index, entity in enumerate(level.entities)
            if entity.kind != "monster" or index in state.blocking
        ]
        return {
            "over": party.over,
            "outcome": episode.outcome,
            "turn": state.turn,
            "at": level.place(hero.cell),
            "health": hero.health,
            "strength": strength(level, hero),
            "things": things,
            "companion": party.companion
            and state.companion
            and {"at": level.place(state.companion.cell), "reason": party.companion.reason},
            "plan": _plan(party.player) if isinstance(party.player, Planner) else None,
        }

    def worth_keeping(self) -> bool:
        return bool(self._party.episode.achievements or self._party.over)

    def trace(self) -> Trace:
        return trace_of(self._party.episode)


def _about(level: Map, entity: Entity, health: int) -> str:
    numbers = {"damage": entity.damage, "defence": entity.defence, "health": health, "attack": entity.attack}
    details = [f"{name} {value}" for name, value in numbers.items() if value]
    details += ["to {},{}".format(*level.place(entity.to))] * (entity.kind == "teleport")
    return ", ".join([f"{entity.colour} {entity.kind}".strip(), *details])


def _plan(planner: Planner) -> dict[str, list[str]]:
    return {
        "goals": [planner.describe(frame) for frame in reversed(planner.goals)],
        "actions": [str(action) for action in reversed(planner.actions)],
        "log": [f"{kind} {text}" for _, kind, text in planner.log[-_THOUGHTS_SHOWN:]],
    }
