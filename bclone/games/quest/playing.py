"""An agent, and perhaps a companion, through one episode."""

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.controllers.quest.companion import Companion
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.scripted import SCRIPTED
from bclone.controllers.quest.strategy import Decider
from bclone.physics.quest.maps import Map
from bclone.physics.quest.world import WAIT, Input

STYLES = ("rusher", "collector", "fighter")
# With a companion on the map, a player who sees no way on waits this long for help.
_PATIENCE = 150


class Party:
    """Without an agent, the inputs come from outside."""

    def __init__(
        self, level: Map, agent: Agent | None = None, params: Params | None = None, seed: int = 0, explain: bool = False
    ) -> None:
        self.episode = Episode(level)
        self.companion = None if level.companion is None else Companion(self.episode)
        self._agent, self._params, self._seed, self._explain, self._waited = agent, params or {}, seed, explain, 0
        self.player = self._new_player()

    def _new_player(self) -> Decider | None:
        if (agent := self._agent) is None:
            return None
        return agent.controller.decider(agent.memory, self.episode, self._params, self._seed, self._explain)

    @property
    def over(self) -> bool:
        return self.episode.outcome != "stopped"

    def take(self, given: Input) -> None:
        self.episode.take(given)
        if self.companion and not self.over:
            self.episode.help(self.companion.decide())

    def play_turn(self) -> None:
        assert self.player
        before = self.episode.state
        given = self.player.decide(before)
        self._waited = 0 if given else self._waited + 1
        if given is None and (not self.companion or self._waited > _PATIENCE):
            self.episode.ending = "gave up"
            return
        self.take(given or WAIT)
        if given is None and self.episode.state.blocking != before.blocking:
            self.player, self._waited = self._new_player(), 0

    def play_out(self) -> Episode:
        while not self.over:
            self.play_turn()
        return self.episode


def style(name: str) -> Params:
    return SCRIPTED.space.defaults | SCRIPTED.space.check(SCRIPTED.presets[name])


def demonstrate(name: str, level: Map) -> Episode:
    return Party(level, SCRIPTED, style(name)).play_out()
