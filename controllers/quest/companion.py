"""A second character, who waits until the player needs help, and then clears the way to the exit."""

from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import Goal, clearing, in_the_way, inputs_for, subject_of
from bclone.controllers.quest.repairs import next_need
from bclone.physics.quest.world import WAIT, Input, State, act, as_companion

_LOW_HEALTH, _STUCK_TURNS, _FAILED_OPENINGS = 6, 20, 2


class Companion:
    """The agent that helps the hero.

    Attributes:
        reason: Why it first thought that help was needed, if it has.
    """

    def __init__(self, episode: Episode) -> None:
        self._episode, self._level = episode, episode.level
        self.reason = ""
        self._errand: Goal | None = None
        self._visited, self._progress_at = set[int](), 0
        self._rattled: list[int] = []

    def decide(self) -> Input:
        """After each input of the player."""
        self._watch()
        return self._work(self._episode.state)

    def _watch(self) -> None:
        """Progress is a goal reached, or a tile not yet stood on since the last goal."""
        episode, state = self._episode, self._episode.state
        given, before = episode.inputs[-1], episode.states[-2]
        if len(episode.inputs) - 1 in episode.achievements or before.healths != state.healths:
            self._visited.clear()
        if state.hero.cell not in self._visited:
            self._visited.add(state.hero.cell)
            self._progress_at = state.turn
        if given.verb == "open" and (door := subject_of(self._level, before, given)) in state.blocking:
            self._rattled.append(door)
        if self._errand and self._errand.entity in state.blocking:
            return
        self._errand, stuck_at = None, [door for door in self._rattled if door in state.blocking]
        if stuck_at and stuck_at.count(stuck_at[-1]) >= _FAILED_OPENINGS:
            self._offer("failed opening", stuck_at[-1])
        elif state.turn - self._progress_at >= _STUCK_TURNS or (self.reason == "no progress" and given == WAIT):
            self._offer("no progress", self._next_obstacle(state))
        elif state.hero.health <= _LOW_HEALTH and not next_need(
            self._level, state, Goal("REACH", self._level.exits[0]), 0
        ):
            self._offer("low health", self._next_obstacle(state))

    def _next_obstacle(self, state: State) -> int | None:
        """It takes the player's goal to be the exit."""
        return next(iter(in_the_way(self._level, state)), None)

    def _offer(self, reason: str, obstacle: int | None) -> None:
        if obstacle is not None:
            self.reason, self._errand = self.reason or reason, clearing(self._level, obstacle)

    def _work(self, state: State) -> Input:
        own = as_companion(state)
        need = self._errand and next_need(self._level, own, self._errand, 0)
        keys = [item for item in own.hero.held if self._level.entities[item].kind == "key"]
        # A key is only carried to its lock, and is left there for the player.
        lock = self._level.entities[need.entity].colour if need and need.type == "OPEN" else ""
        if spare := [key for key in keys if self._level.entities[key].colour != lock]:
            return Input("drop", spare[0])
        if need and need.type == "PICK_UP" and not self._can_use(own, need):
            return WAIT
        return inputs_for(self._level, own, need)[0] if need else WAIT

    def _can_use(self, own: State, fetching: Goal) -> bool:
        """A key that it would drop at once is better left lying."""
        assert self._errand
        if self._level.entities[fetching.entity].kind != "key":
            return True
        there = own._replace(hero=own.hero._replace(cell=own.cells[fetching.entity]))
        then = next_need(self._level, act(self._level, there, Input("pick up", fetching.entity)), self._errand, 0)
        return bool(
            then
            and then.type == "OPEN"
            and self._level.entities[then.entity].colour == self._level.entities[fetching.entity].colour
        )
