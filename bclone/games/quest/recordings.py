"""Episodes to traces, and back. A turn counts as a second."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from bclone.controllers.quest.episode import Episode
from bclone.physics.quest.maps import parse_map
from bclone.physics.quest.world import RULES, Input, attributes
from bclone.traces.errors import InputError
from bclone.traces.events import Event, check_replay, moves, opening, trace_from
from bclone.traces.trace import TEACHER_PREFIX, Trace


class _Start(BaseModel):
    name: str = Field(max_length=200)
    map: str = Field(max_length=20_000)


class Order(BaseModel):
    input: Literal["step", "open", "attack", "pick up", "equip", "drop", "wait"]
    on: Literal["up", "down", "left", "right"] | int | None = None

    def given(self) -> Input:
        return Input(self.input, self.on)


class _Turn(Order):
    companion: Order | None = None


def episode_of(trace: Trace) -> Episode:
    start = opening(trace, _Start, "quest")
    try:
        episode = Episode(parse_map(start.map, start.name))
    except InputError as error:
        raise trace.error(f"the map in this recording is damaged: {error}") from None
    for _, turn in moves(trace, {"turn": _Turn}):
        if not episode.state.outcome:
            episode.take(turn.given())
            if turn.companion and episode.state.companion:
                episode.help(turn.companion.given())
    if any(event.get("outcome") == "gave up" for event in trace.events[-2:]):
        episode.ending = "gave up"
    check_replay(trace, events_of(episode))
    return episode


def trace_of(episode: Episode) -> Trace:
    meta = {"domain": "quest", "rules": RULES, "level": episode.level.name, "outcome": episode.outcome}
    thoughts = [(float(len(episode.inputs)), {"event": f"{TEACHER_PREFIX}plan", "log": episode.thoughts})]
    return trace_from(events_of(episode) + thoughts * bool(episode.thoughts), meta)


def events_of(episode: Episode) -> list[Event]:
    level = episode.level
    events: list[Event] = [(0.0, {"event": "start", "name": level.name, "map": level.text})]
    for turn, given in enumerate(episode.inputs):
        before, after = episode.states[turn : turn + 2]
        event: dict[str, Any] = {"event": "turn", **_order(given), "at": list(level.place(after.hero.cell))}
        event |= {"health": after.hero.health, "inventory": list(after.hero.held)}
        if given.verb != "step" or after.outcome or episode.helps:
            pairs = [
                (attributes(level, before, index), attributes(level, after, index))
                for index in range(len(level.entities))
            ]
            changes = [{"entity": index, **new} for index, (old, new) in enumerate(pairs) if old != new]
            event |= {"changes": changes} if changes else {}
        event |= {"companion": _order(episode.helps[turn])} if turn in episode.helps else {}
        events.append((turn + 1.0, event))
    return [*events, (float(len(episode.inputs)), {"event": "end", "outcome": episode.outcome})]


def _order(given: Input) -> dict[str, Any]:
    return {"input": given.verb} | ({} if given.what is None else {"on": given.what})
