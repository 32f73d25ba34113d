"""The playground, live. The clock stands still while it waits for the person's choice."""

from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from bclone.controllers.playground.goals import level_of
from bclone.controllers.playground.learning import ANY_CONTEXT
from bclone.controllers.playground.space import AIMS, CHILD, GOALS
from bclone.core.clones.clone import Draw
from bclone.core.seeds import world_seed
from bclone.games.playground.casts import LEVELS, Cast, Child, load_cast
from bclone.games.playground.recess import Recess, least_liked
from bclone.games.playground.recordings import Order, rows_of, trace_of
from bclone.physics.playground import plans
from bclone.physics.playground.plans import ACTIVITIES, CATEGORIES, LISTEN, MANNERS
from bclone.physics.playground.yard import BEGIN, END, NOBODY
from bclone.studio.games.session import Opening, Session
from bclone.traces.errors import InputError, unknown
from bclone.traces.trace import Trace

_BUBBLE_TICKS = 8
_LEAST_CHOICES = 3
_SHOWN = {"activity": (plans.ACTIVITY, ACTIVITIES), "direction": (plans.DIRECTION, MANNERS[plans.MOVE])} | {
    "listener": (plans.LISTENER, CATEGORIES),
    "insult": (plans.WHAT, MANNERS[plans.INSULT]),
    "reply": (plans.REPLY, MANNERS[LISTEN]),
}


class _Turn(BaseModel):
    #: With 0, the page only looks at another child.
    ticks: int = Field(default=1, ge=0, le=100)
    order: Order | None = None
    selected: int = Field(default=0, ge=0)


class PlaygroundSession(Session):
    def __init__(self, opening: Opening, agent: Draw | None) -> None:
        if opening.level not in LEVELS:
            raise unknown("level", opening.level, LEVELS)
        cast, self._me = _with_a_free_place(load_cast(opening.level)), NOBODY
        if not agent:
            # The person is the first child with no personality. Any others get the default one.
            self._me = [child.personality for child in cast.children].index(None)
            children = tuple(
                Child(name=child.name, personality=None if index == self._me else child.personality or "case-2")
                for index, child in enumerate(cast.children)
            )
            cast = cast.model_copy(update={"children": children, "personalities": {"case-2": {}, **cast.personalities}})
        numbers = agent.agent.space.numbers(agent.params) if agent else CHILD.space.numbers(CHILD.space.defaults)
        self._recess = Recess(cast, world_seed(opening.seed)).enlist(numbers, opening.seed, [self._me])
        self._selected, self._choices = self._recess.focus[0], 0
        self._waiting = self._recess.go(1) != NOBODY

    def scene(self) -> dict[str, Any]:
        cast = self._recess.cast
        ground = {"width": cast.width, "height": cast.height, "ticks": cast.ticks}
        return ground | {"names": cast.names, "me": self._me, "played": self._recess.focus}

    def act(self, message: str) -> None:
        turn, recess = _Turn.model_validate_json(message), self._recess
        self._selected = min(turn.selected, len(recess.cast.children) - 1)
        if not turn.ticks:
            return
        orders = rows_of(iter([turn.order] if turn.order and self._waiting else []), recess.cast)
        if len(orders) and (orders["activity"][0], orders["manner"][0]) == (plans.INSULT, plans.LEAST_LIKED):
            assert recess.players
            orders["subject"] = least_liked(recess.players.feelings, self._me, orders["target"][0], 0.0)
        rows = len(recess.log)
        self._waiting = recess.go(recess.tick + turn.ticks, orders) != NOBODY
        if len(orders) and len(recess.log) == rows:
            raise InputError("that is not possible in the yard now.")
        self._choices += len(orders)

    def view(self) -> dict[str, Any]:
        recess, yard = self._recess, self._recess.yard
        # A person learns only of her own friendships, and of insults that she tells or hears.
        links = np.argwhere(yard.categories != plans.NEUTRAL)
        watching, over = self._me == NOBODY, recess.tick >= recess.cast.ticks
        # After the end the page cannot ask again, so the last view holds every child.
        seen = self._selected if watching and len(yard.children) > 20 and not over else self._me
        links = links if seen == NOBODY else links[(links == seen).any(axis=1)]
        latest = self._latest_rows() if watching else None
        return {
            "over": over,
            "tick": recess.tick,
            "places": np.column_stack([yard.children["at"].real, yard.children["at"].imag]).round(2).tolist(),
            "links": [[a, b, CATEGORIES[yard.categories[a, b]]] for a, b in links.tolist()],
            "talk": self._talk(),
            "asks": self._asks(),
            "child": self._inside(self._selected, latest) if watching else None,
            "minds": [self._inside(child, latest) for child in range(len(yard.children))]
            if watching and over
            else None,
        }

    def _talk(self) -> list[dict[str, Any]]:
        log = self._recess.log[-4000:]
        heard = log[
            (log["what"] == BEGIN) & (log["activity"] == LISTEN) & (log["tick"] > self._recess.tick - _BUBBLE_TICKS)
        ]
        return [
            {"speaker": speaker, "listener": listener, "subject": subject, "agreed": manner == plans.AGREE}
            for listener, speaker, subject, manner in heard[["child", "target", "subject", "manner"]].tolist()
            if self._me in (NOBODY, speaker, listener)
        ]

    def _asks(self) -> dict[str, Any] | None:
        if not self._waiting:
            return None
        speaker = int(self._recess.yard.clock[0]["turn"])
        if not self._recess.asked_to_reply():
            return {"for": "activity", "number": self._choices}
        return {
            "for": "reply",
            "number": self._choices,
            "speaker": speaker,
            "subject": int(self._recess.yard.children[speaker]["subject"]),
        }

    def _latest_rows(self) -> Any:
        """For each child, where she last began or ended something."""
        log, latest = self._recess.log, np.zeros(len(self._recess.cast.children), int)
        rows = np.flatnonzero(np.isin(log["what"], (BEGIN, END)))
        np.maximum.at(latest, log["child"][rows], rows)
        return log[latest]

    def _inside(self, child: int, latest: Any) -> dict[str, Any]:
        assert self._recess.players
        minds = self._recess.players.minds
        traits, mind, mood = (
            minds.traits[child],
            minds.state[child],
            minds.state[child]["joy"] - minds.state[child]["sorrow"],
        )
        mood, row = float(np.clip(mood, -1, 1)), latest[child]
        goals = []
        for goal, (text, aim) in enumerate(zip(GOALS.values(), traits["aims"].astype(int).tolist(), strict=True)):
            if aim:
                level = level_of(goal, row, mind["tally"], traits["memory"], mood)
                met = None if np.isnan(level) else level if AIMS[aim] == "want" else 1 - level
                goals.append({"text": f"{'not ' * (AIMS[aim] == 'avoid')}to {text}", "met": met})
        preferences = minds.markers[child, ANY_CONTEXT]["preference"]
        return {
            "index": child,
            "goals": goals,
            "mood": mood,
            "preferences": {
                name: dict(zip(options, preferences[node].tolist(), strict=False))
                for name, (node, options) in _SHOWN.items()
            },
        }

    def worth_keeping(self) -> bool:
        return self._choices >= _LEAST_CHOICES

    def trace(self) -> Trace:
        recess, trace = self._recess, trace_of(self._recess)
        feelings = [CATEGORIES[each] for each in np.delete(recess.yard.categories[self._me], self._me)]
        friends, enemies = feelings.count("friend"), feelings.count("enemy")
        circle = f"{friends} friend{'s' * (friends != 1)}, {enemies} {'enemy' if enemies == 1 else 'enemies'}"
        ended = "ended" if recess.tick >= recess.cast.ticks else "stopped"
        return trace.with_meta({**trace.meta, "result": f"{ended}, {self._choices} choices, {circle}"})


def _with_a_free_place(cast: Cast) -> Cast:
    """If every child has a personality, the first gives up hers to the person or the watched agent."""
    if not all(child.personality for child in cast.children):
        return cast
    return cast.model_copy(update={"children": (Child(name=cast.names[0]), *cast.children[1:])})
