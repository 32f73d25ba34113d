"""The planner as a model: how it plays, and what it learns from recordings."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.controllers.quest.cases import Library
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.learning import learn
from bclone.controllers.quest.planner import Planner
from bclone.controllers.quest.questions import Asked, DecisionTree
from bclone.controllers.quest.space import REPAIRS, SPACE
from bclone.controllers.quest.strategy import Odds, Strategy
from bclone.games.quest.playing import STYLES, Party, demonstrate
from bclone.games.quest.recordings import episode_of
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import Map
from bclone.physics.quest.world import State
from bclone.traces.records import checked
from bclone.traces.trace import Trace

_LIBRARY_SHARE = 0.2


@cache
def built_in_library() -> Library:
    """For a planner that has seen nobody: two demonstrations in each scripted style."""
    return learn([demonstrate(name, generate(number, full=True)) for number, name in enumerate(STYLES * 2)])


def _decider(library: Library | None, episode: Episode, params: Params, _seed: int, explain: bool) -> Planner:
    planner = Planner(episode.level, params, library or built_in_library(), explain)
    planner.log = episode.thoughts
    return planner


def _forecaster(library: Library | None, level: Map, states: Sequence[State]) -> Callable[[Params], Odds]:
    def forecast(params: Params, asked: Asked) -> Odds:
        """The planner keeps its goals, and pops those that the player has reached."""
        planner, odds = Planner(level, params, library or built_in_library()), []
        for state in states:
            planner.jump()
            odds.append({goal: 1.0} if (goal := planner.next_goal(state)) else {})
        asked += planner.asked
        return odds

    return DecisionTree(forecast)


@lru_cache(128)
def games_on(agent: Agent, level: Map) -> Callable[[Params], Episode]:
    """A planner's game for any parameters, on a map without a companion."""

    def play(params: Params, asked: Asked) -> Episode:
        party = Party(level, agent, params)
        episode = party.play_out()
        assert isinstance(party.player, Planner)
        asked += party.player.asked
        return episode

    return DecisionTree(play)


def _learn_cases(recordings: Sequence[Trace]) -> tuple[Library, Sequence[Trace]]:
    """A fifth become cases, winners first. Fitted on those too, a planner would only have to repeat them."""
    episodes = {each: episode_of(each) for each in recordings}

    def goals_in(some: Sequence[Trace]) -> set[str]:
        return {case.goal for case in learn([episodes[each] for each in some]).cases}

    ranked = sorted(recordings, key=lambda each: episodes[each].outcome != "won")
    shown = ranked[: max(round(_LIBRARY_SHARE * len(ranked)), 1)]
    # A goal with no case always fails, so up to half may join for the goals that only they show.
    for extra in ranked[len(shown) :]:
        if len(shown) < len(ranked) // 2 and not goals_in([extra]) <= goals_in(shown):
            shown.append(extra)
    if episodes[shown[0]].outcome != "won":
        raise shown[0].error(
            "the planner learns from a game that was won, and none of these was. Try --agent scripted."
        )
    return learn([episodes[each] for each in shown]), [each for each in recordings if each not in shown] or recordings


PLANNER = Agent(
    "planner",
    "Replays the goals of a demonstration on the most similar entities, and repairs what fails.",
    SPACE,
    presets={"no-repair": dict.fromkeys(REPAIRS, False)},
    advice={
        "similarity": "record maps with several entities of a kind; only the ratios of the weights show",
        "repairs": "record maps that call for it, such as the level 'full'",
    },
    controller=Strategy(_decider, _forecaster),
    learning=(_learn_cases, partial(checked, Library, kind="library of cases")),
)
