"""The navigator, live."""

from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from bclone.controllers.navigator.memory import ALARM, LOSS
from bclone.core.clones.clone import Draw
from bclone.games.navigator import protocol
from bclone.games.navigator.advisor import Advisor
from bclone.games.navigator.flight import Flight, Pilots
from bclone.games.navigator.following import follow
from bclone.games.navigator.measures import times_of
from bclone.games.navigator.recordings import Order, Point, Ship, rows_of, table_of, trace_of
from bclone.physics.navigator.rules import COLOURS, RATE
from bclone.physics.navigator.scenario import BUILT_IN
from bclone.physics.navigator.sky import MOST_POINTS, NOTHING, OUTCOME, ROW
from bclone.studio.games.session import Opening, Session
from bclone.traces.errors import look_up
from bclone.traces.trace import Trace

# A line that ends this near to a ship, or to the end of its line, is meant for it.
_NEAR = 3.0
_LOSSES_SHOWN = 120


class _Line(BaseModel):
    ship: Ship
    points: list[Point] = Field(min_length=1, max_length=2000)


class _Turn(BaseModel):
    ticks: int = Field(default=1, ge=1, le=100)
    lines: list[_Line] = Field(default=[], max_length=64)
    noticed: bool = False
    advisor: bool = False


class NavigatorSession(Session):
    def __init__(self, opening: Opening, agent: Draw | None) -> None:
        levels = (
            {each.name: each for each in protocol.schedule(opening.participant)} if opening.participant else BUILT_IN
        )
        self._flight = Flight.dealt(look_up("level", opening.level, levels), opening.seed)
        self._pilots = agent and Pilots(agent.agent.space.numbers(agent.params), self._flight, opening.seed)
        self._advisor, self._advised, self._ever_advised = Advisor(), False, False
        self._news = np.zeros(0, ROW)
        self._fly([], 1)

    def scene(self) -> dict[str, Any]:
        return {"field": self._flight.scenario.field.model_dump(), "seconds": self._flight.scenario.seconds}

    def act(self, message: str) -> None:
        turn = _Turn.model_validate_json(message)
        self._advised, self._ever_advised = turn.advisor, self._ever_advised or turn.advisor
        orders = [Order(event="notice")] * turn.noticed
        self._fly(orders + [order for line in turn.lines for order in self._orders(line)], turn.ticks)

    def _fly(self, orders: list[Order], ticks: int) -> None:
        flight, known = self._flight, len(self._flight.log)
        until = min(flight.tick + ticks, flight.scenario.ticks)
        if self._pilots:
            self._pilots.fly(until)
        else:
            follow(flight, rows_of([(flight.tick, order) for order in orders]), until)
        self._news = flight.log[known:]
        self._advisor.watch(self._news, flight.sky.planets[flight.tick], flight.tick)

    def _orders(self, line: _Line) -> list[Order]:
        """A person only draws, so the target is read from where the line ends. The ship may have gone meanwhile."""
        sky, end = self._flight.sky, complex(*line.points[-1])
        ships = {int(ship["id"]): (ship, sky.paths[slot]) for slot, ship in enumerate(sky.ships) if ship["alive"]}
        if line.ship not in ships:
            return []
        ship = ships.pop(line.ship)[0]
        gaps = {
            number: min(abs(place - end) for place in (other["position"], *path[: other["points"]][-1:]))
            for number, (other, path) in ships.items()
        }
        target: Any = min((number for number in gaps if gaps[number] <= _NEAR), key=gaps.__getitem__, default=None)
        if abs(sky.sites[ship["sort"] // 2 % 3] - end) <= sky.field.planet_radius + sky.field.ship_radius:
            target = "planet"
        # The ship has flown on while the line was drawn, and should not turn back to its start.
        first = int(np.argmin([abs(complex(*point) - ship["position"]) for point in line.points[:8]]))
        points = line.points[first + 1 :] or line.points[-1:]
        kept = points[::-1][:: len(points) // MOST_POINTS + 1][::-1]
        aiming = [Order(event="assign", ship=line.ship, target=target)] * bool(target or ship["target"] != NOTHING)
        return [*aiming, Order(event="path", ship=line.ship, points=kept)]

    def view(self) -> dict[str, Any]:
        flight, sky = self._flight, self._flight.sky
        scored = self._news[self._news["what"] == OUTCOME]
        return {
            "over": flight.tick >= flight.scenario.ticks,
            "time": flight.tick / RATE,
            "score": flight.score,
            "planets": [name for bit, name in enumerate(COLOURS) if sky.planets[flight.tick] >> bit & 1],
            "ships": [_ship(ship, path) for ship, path in zip(sky.ships, sky.paths, strict=True) if ship["alive"]],
            "points": [{"at": _place(at), "points": points} for at, points in scored[["at", "points"]].tolist()],
            "advice": self._advisor.advice(flight.tick) if self._advised else "",
            "mind": self._mind(),
        }

    def _mind(self) -> dict[str, Any] | None:
        if not self._pilots:
            return None
        memory, now = self._pilots.memory, self._flight.tick / RATE
        losses = memory.diary[memory.diary["what"] == LOSS][-_LOSSES_SHOWN:]
        return {
            "goal": [change.goal for change in self._flight.scenario.goals if change.at <= now][-1],
            "exploring": bool(memory.state[0]["exploring"]),
            "table": table_of(self._flight),
            "losses": [[tick / RATE, round(value)] for tick, _, value in losses.tolist()],
            "alarms": times_of(self._flight, ALARM).tolist(),
        }

    def worth_keeping(self) -> bool:
        return self._flight.tick >= 2 * RATE

    def trace(self) -> Trace:
        trace = trace_of(self._flight)
        ended = "ended" if self._flight.tick >= self._flight.scenario.ticks else "stopped"
        return trace.with_meta({**trace.meta, "outcome": ended, "advisor": "yes" if self._ever_advised else "no"})


def _ship(ship: Any, path: Any) -> dict[str, Any]:
    return {
        "id": int(ship["id"]),
        "colour": COLOURS[ship["sort"] // 2],
        "shield": bool(ship["sort"] % 2),
        "at": _place(ship["position"]),
        "heading": _place(ship["heading"]),
        "path": [_place(point) for point in path[ship["next_point"] : ship["points"]]],
    }


def _place(point: complex) -> list[float]:
    return [round(float(point.real), 2), round(float(point.imag), 2)]
