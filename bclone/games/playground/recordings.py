"""Runs to traces, and back."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from bclone.controllers.playground.space import CHILD
from bclone.games.playground.casts import Cast
from bclone.games.playground.recess import ANNOUNCE, ORDER, Recess
from bclone.physics.playground.plans import ACTIVITIES, CATEGORIES, LISTEN, MANNERS, PATHS, RULES
from bclone.physics.playground.yard import BEGIN, END, FEEL, NOBODY
from bclone.traces.events import Event, check_replay, damaged, moves, opening, trace_from
from bclone.traces.trace import TEACHER_PREFIX, Trace

#: The pace of the studio, and so of a trace's clock.
TICKS_A_SECOND = 4


class _Start(BaseModel):
    yard: Cast
    world_seed: int = Field(ge=0, lt=2**63)


class Order(BaseModel):
    event: Literal["move", "insult", "wait", "reply", "announce"]
    child: str
    how: Literal[
        "towards", "away", "to her face", "least liked", "gossip", "agree", "disagree", "friend", "neutral", "enemy", ""
    ] = ""
    target: str | None = None
    subject: str | None = None


_KINDS = (*ACTIVITIES, "reply", "announce")
_HOWS = (*MANNERS, CATEGORIES)


def rows_of(orders: Iterator[Order], cast: Cast) -> Any:
    """Whatever makes no sense becomes NOBODY, which no run accepts."""
    places: dict[str | None, int] = {name: index for index, name in enumerate(cast.names)}
    rows = []
    for order in orders:
        kind = _KINDS.index(order.event)
        child, target, subject = (places.get(name, NOBODY) for name in (order.child, order.target, order.subject))
        sensible = order.how in _HOWS[kind]
        rows.append(
            (child if sensible else NOBODY, kind, _HOWS[kind].index(order.how) if sensible else 0, target, subject)
        )
    return np.array(rows, ORDER)


def recess_of(trace: Trace) -> Recess:
    start = opening(trace, _Start, "playground")
    if trace.t[0] or not 1 <= trace.t[-1] * TICKS_A_SECOND <= start.yard.ticks:
        raise damaged(trace, trace.t[-1], f"its run lasts from 0 to {start.yard.ticks / TICKS_A_SECOND:g} s")
    everyone = list(range(len(start.yard.children)))
    recess = Recess(start.yard, start.world_seed).enlist(CHILD.space.numbers(CHILD.space.defaults), 0, everyone)
    orders = rows_of((order for _, order in moves(trace, dict.fromkeys(_KINDS, Order))), start.yard)
    # A person may have stopped the run in the middle of its last tick, or just before it.
    last = round(trace.t[-1] * TICKS_A_SECOND)
    recess.go(last + 1, orders)
    recess.yard.clock["tick"] = min(recess.tick, last)
    recess.closed().players = None
    check_replay(trace, events_of(recess))
    return recess


def trace_of(recess: Recess) -> Trace:
    meta = {"domain": "playground", "rules": RULES, "level": recess.cast.name}
    return trace_from([*events_of(recess), *_diagnostics(recess)], meta)


def events_of(recess: Recess) -> list[Event]:
    log, names = recess.log, recess.cast.names
    log = log[(log["what"] == BEGIN) | ((log["what"] == FEEL) & (log["changed"] == 1))]
    start = {"event": "start", "yard": recess.cast.model_dump(mode="json"), "world_seed": recess.world_seed}
    events: list[Event] = [(0.0, start)]
    places = np.column_stack([log["at"].real, log["at"].imag]).round(2).tolist()
    fields = ["tick", "what", "child", "activity", "manner", "path", "target", "subject", "category"]
    for (tick, what, child, kind, manner, path, target, subject, category), at in zip(
        log[fields].tolist(), places, strict=True
    ):
        kind, manner = (ANNOUNCE, category) if what == FEEL else (kind, manner)
        event: dict[str, Any] = {"event": _KINDS[kind], "child": names[child]}
        if target != NOBODY:
            event |= {"how": _HOWS[kind][manner], "target": names[target]}
        if kind < LISTEN:
            event |= {"subject": names[subject]} if subject != NOBODY else {}
            event |= {"plan": "/".join(PATHS[path]), "at": at}
        events.append((tick / TICKS_A_SECOND, event))
    return [*events, (recess.tick / TICKS_A_SECOND, {"event": "end"})]


def _diagnostics(recess: Recess) -> Iterator[Event]:
    if recess.players and not recess.players.ordered.any():
        ended = recess.log["what"] == END
        children, rewards = recess.log["child"][ended], recess.players.rewards[: len(ended)][ended]
        means = np.bincount(children, rewards) / np.maximum(np.bincount(children), 1)
        event = {"mean_rewards": means.round(4).tolist(), "liking": recess.players.feelings["liking"].round(3).tolist()}
        yield recess.tick / TICKS_A_SECOND, {"event": f"{TEACHER_PREFIX}minds", **event}
