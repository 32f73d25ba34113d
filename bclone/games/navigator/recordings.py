"""Flights to traces, and back."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from bclone.controllers.navigator.memory import ALARM, LEARNT
from bclone.games.navigator.flight import Flight
from bclone.games.navigator.following import follow
from bclone.physics.navigator import sky
from bclone.physics.navigator.rules import COLOURS, OUTCOMES, RATE, RULES
from bclone.physics.navigator.scenario import Scenario
from bclone.traces.events import Event, check_replay, damaged, moves, opening, trace_from
from bclone.traces.trace import TEACHER_PREFIX, Trace

Ship = Annotated[int, Field(ge=1, lt=2**31)]
Point = tuple[Annotated[float, Field(ge=-1000, le=1000)], Annotated[float, Field(ge=-1000, le=1000)]]
_DODGES = (None, "back", "side")


class _Start(BaseModel):
    scenario: Scenario
    world_seed: int = Field(ge=0, lt=2**63)


class Order(BaseModel):
    event: Literal["assign", "path", "hold", "notice"]
    ship: Ship = 1
    target: Ship | Literal["planet"] | None = None
    points: list[Point] = Field(default=[(0, 0)], min_length=1, max_length=sky.MOST_POINTS)
    dodge: Literal["back", "side"] | None = None


_KINDS = {"assign": sky.ASSIGN, "path": sky.PATH, "hold": sky.HOLD, "notice": sky.NOTICE}


def rows_of(orders: list[tuple[int, Order]]) -> Any:
    """Timed orders as rows of a log."""
    rows = []
    for tick, order in orders:
        other = sky.HOME if order.target == "planet" else order.target or sky.NOTHING
        points = order.points if order.event == "path" else []
        rows.append((tick, _KINDS[order.event], order.ship, other, _DODGES.index(order.dodge), len(points), 0j))
        rows += [(tick, sky.POINT, order.ship, sky.NOTHING, 0, 0, complex(*point)) for point in points]
    log = np.zeros(len(rows), sky.ROW)
    for name, column in zip(
        ("tick", "what", "ship", "other", "detail", "points", "at"), zip(*rows, strict=True), strict=False
    ):
        log[name] = column
    return log


def flight_of(trace: Trace) -> Flight:
    start = opening(trace, _Start, "navigator")
    if trace.t[0] or not 0.05 < trace.t[-1] <= start.scenario.seconds + 0.05:
        raise damaged(trace, trace.t[-1], f"its game lasts from 0 to {start.scenario.seconds:g} s")
    flight = Flight(start.scenario.dealt(start.world_seed), start.world_seed)
    follow(
        flight,
        rows_of([(round(t * RATE), order) for t, order in moves(trace, dict.fromkeys(_KINDS, Order))]),
        round(trace.t[-1] * RATE),
    )
    check_replay(trace, events_of(flight))
    return flight


def trace_of(flight: Flight) -> Trace:
    meta = {"domain": "navigator", "rules": RULES, "level": flight.scenario.name, "score": flight.score}
    return trace_from([*events_of(flight), *_diagnostics(flight)], meta)


def events_of(flight: Flight) -> list[Event]:
    start = {"scenario": flight.scenario.model_dump(mode="json"), "world_seed": flight.world_seed}
    events: list[Event] = [(0.0, {"event": "start", **start})]
    log = flight.log
    places = np.column_stack([log["at"].real, log["at"].imag]).round(2).tolist()
    fields = ["tick", "what", "ship", "sort", "other", "detail", "points"]
    for (tick, what, ship, sort, other, detail, points), place in zip(log[fields].tolist(), places, strict=True):
        last = events[-1]
        if what == sky.POINT:
            last[1]["points"].append(place)
        elif what == sky.POSITION and last[1]["event"] == "positions" and last[0] == tick / RATE:
            last[1]["ships"].append([ship, *place])
        else:
            events.append((tick / RATE, _event(what, ship, sort, other, detail, points, place)))
    return [*events, (flight.tick / RATE, {"event": "end", "score": flight.score})]


def _event(what: int, ship: int, sort: int, other: int, detail: int, points: int, place: list[float]) -> dict[str, Any]:
    target = {sky.HOME: "planet", sky.NOTHING: None}.get(other, other)
    match what:
        case sky.POSITION:
            return {"event": "positions", "ships": [[ship, *place]]}
        case sky.SPAWN:
            return {"event": "spawn", "ship": ship, "colour": COLOURS[sort // 2], "at": place}
        case sky.ASSIGN:
            return {"event": "assign", "ship": ship, "target": target, "intends": target and OUTCOMES[detail]}
        case sky.PATH:
            return {"event": "path", "ship": ship, "points": []} | ({"dodge": _DODGES[detail]} if detail else {})
        case sky.OUTCOME:
            return {"event": "outcome", "ship": ship, "with": target, "outcome": OUTCOMES[detail], "points": points}
        case sky.NOTICE:
            return {"event": "notice"}
    return {"event": "hold" if what == sky.HOLD else "exit", "ship": ship}


def _diagnostics(flight: Flight) -> Iterator[Event]:
    if flight.hidden is None:
        return
    for tick, what, _ in flight.hidden.diary[: flight.hidden.state[0]["entries"]].tolist():
        if what in (ALARM, LEARNT):
            yield tick / RATE, {"event": TEACHER_PREFIX + ("alarm" if what == ALARM else "learnt")}
    yield flight.tick / RATE, {"event": f"{TEACHER_PREFIX}table", "points": table_of(flight)}


def table_of(flight: Flight) -> list[list[float | None]]:
    """The goal agent's table, with a row for each sort and a column for each target."""
    assert flight.hidden is not None
    return [[None if np.isnan(points) else points for points in row] for row in flight.hidden.table.tolist()]
