import json

import pytest

from bclone.core.clones.resolving import find_clone
from bclone.studio.games.playground import PlaygroundSession
from bclone.studio.games.session import Opening


def watch(level, preset):
    return PlaygroundSession(Opening(player="me", level=level, agent=preset), find_clone(preset, "playground").draws[0])


def goals(session, child):
    session.act(json.dumps({"ticks": 0, "selected": child}))
    return [goal["text"] for goal in session.view()["child"]["goals"]]


@pytest.mark.parametrize("level", ["case-5", "crowd"])
def test_the_watched_agent_takes_the_first_place_in_a_full_yard(level):
    session, whole = watch(level, "friendly"), watch(level, "case-1")
    assert session.scene()["played"] == [0]
    assert goals(session, 0) == goals(watch("alike", "friendly"), 0) != goals(whole, 0)
    assert goals(session, 1) == goals(whole, 1)
    assert session.view()["tick"] == 1


def test_the_last_view_holds_every_mind():
    session = watch("case-5", "friendly")
    while not (view := session.view())["over"]:
        session.act('{"ticks": 100, "selected": 3}')
    assert [mind["index"] for mind in view["minds"]] == list(range(8))
    assert view["minds"][3] == view["child"]
