"""The online planner of Rubin and Ram: a stack of goals, and a stack of the actions that serve the top one."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from typing import TypeVar

from bclone.controllers.parameters import Params
from bclone.controllers.quest import similarity
from bclone.controllers.quest.cases import Action, Case, Library, SubGoal, Thing, thing_of, world_of
from bclone.controllers.quest.goals import KINDS, Goal, Type, holds, in_the_way, keys_for, nearest_first
from bclone.controllers.quest.questions import Asked
from bclone.controllers.quest.repairs import Trouble, find_trouble, trouble_with
from bclone.physics.quest.maps import Map
from bclone.physics.quest.routes import survey
from bclone.physics.quest.world import Input, State, is_legal, is_upgrade

Answer = TypeVar("Answer", bound=Hashable)

_DEEPEST_REPAIR = 12
#: What is held, the weapon, the armour, and what is still closed or alive.
_Means = tuple[frozenset[int], int | None, int | None, frozenset[int]]


@dataclass
class Frame:
    """A goal on the stack. It is bound once `entity` is set."""

    type: Type
    recorded: Thing | None = None
    entity: int | None = None
    #: How many repairs deep it is.
    depth: int = 0
    #: Its sub-goals are on the stack, or it is being repaired.
    begun: bool = False
    expanded: bool = False
    #: For a stretch of a mixed case.
    actions: tuple[Action, ...] = ()


class Planner:
    """Plays by retrieving and adapting cases.

    Attributes:
        goals, actions: The top is last.
        log: The turn, the kind and the text of each binding, retrieval, adaptation, repair and pop.
        asked: Every use of the parameters, but for the log.
    """

    def __init__(self, level: Map, params: Params, library: Library, explain: bool = False) -> None:
        self._level, self._params, self._library, self._explain = level, params, library, explain
        self.asked: Asked = []
        self.goals, self.actions = [Frame("FINISH")], list[Action]()
        self.log: list[tuple[int, str, str]] = []
        self._failed: set[Goal] = set()
        #: Each repair so far, with what the hero had. To try it again with the same would only go round in a circle.
        self._tried: set[tuple[Goal, _Means]] = set()
        self._way: list[str] = []
        self._adapted = False

    def decide(self, state: State) -> Input | None:
        """None if it gives up."""
        while goal := self.next_goal(state):
            if not self._adapted:
                self.actions, self._adapted = (
                    [self._adapt(state, goal, each) for each in self.actions[::-1]][::-1],
                    True,
                )
            if given := self._perform(state, goal):
                return given
            if not self.actions:
                self._pop(state, "its actions are used up")
        return None

    def next_goal(self, state: State) -> Goal | None:
        """Work on the stacks until the top goal has actions that can be carried out."""
        while self.goals:
            top = self.goals[-1]
            if top.entity is None and not self._bind(state, top):
                self._pop(state, "nothing here is like it")
                continue
            assert top.entity is not None
            goal = Goal(top.type, top.entity)
            if top.expanded or holds(state, *goal):
                self._pop(state, "done" if holds(state, *goal) else "its sub-goals failed")
            elif self.actions:
                return goal
            else:
                self._decompose(state, top, goal)
        return None

    def jump(self) -> None:
        """The world has moved on by someone else's doing."""
        self.actions, self._way = [], []
        self._failed.clear()
        self._tried.clear()

    def _ask(self, question: Callable[[Params], Answer]) -> Answer:
        self.asked.append((question, answer := question(self._params)))
        return answer

    def _nearest(self, state: State, entities: Iterable[int]) -> int | None:
        level, found = self._level, list(entities)
        if len(found) < 2:
            return found[0] if found else None
        return self._ask(lambda params: nearest_first(level, state, found, int(params["obstacle_cost"]))[0])

    def _bind(self, state: State, frame: Frame) -> bool:
        level, kinds = self._level, (frame.recorded.kind,) if frame.recorded else KINDS[frame.type]
        candidates = [
            index
            for index, entity in enumerate(level.entities)
            if entity.kind in kinds
            and not holds(state, frame.type, index)
            and (frame.type not in ("ARM", "EQUIP") or is_upgrade(level, state.hero, index))
        ]
        if frame.recorded and frame.recorded.in_the_way:
            # A fight that the player could not avoid is no reason to pick one.
            candidates = [index for index in candidates if index in in_the_way(level, state)]
        if frame.recorded is None:
            frame.entity = self._nearest(state, candidates)
        elif candidates:
            terms = [self._terms(state, frame.recorded, thing_of(level, state, index)) for index in candidates]
            place = self._ask(partial(similarity.most_alike, terms))
            frame.entity = None if place is None else candidates[place]
        if frame.entity is not None:
            self._note(state, "bind", frame)
        return frame.entity is not None

    def _terms(self, state: State, recorded: Thing, present: Thing) -> similarity.Terms | None:
        level = self._level
        return similarity.terms_of(recorded, present, level.place(state.hero.cell), level.width + level.height)

    def _retrieve(self, state: State, goal: Goal) -> Case | None:
        mixed = bool(self._library.mixed and self._ask(itemgetter("mixed_cases")))
        cases = self._library.by_goal[goal.type, mixed]
        # Cases of the other types differ only in what adapting replaces, so the choice shows only in the log.
        if not cases or not (self._explain or goal.type == "FINISH" or (goal.type == "DEFEAT" and mixed)):
            return cases[0] if cases else None
        level = self._level
        thing, world, span = thing_of(level, state, goal.entity), world_of(level, state), level.width + level.height
        likenesses = [
            (
                self._terms(state, case.thing, thing),
                {moment: similarity.of_worlds(getattr(case, moment), world, span) for moment in ("start", "achieved")},
            )
            for case in cases
        ]
        place = self._ask(partial(similarity.best_case, likenesses))
        if self._explain:
            score = similarity.of_cases(likenesses, self._params)[place]
            self._note(state, "retrieve", self.goals[-1], f"case {place + 1} of {len(cases)}, similarity {score:.2f}")
        return cases[place]

    def _trouble(self, state: State, goal: Goal) -> Trouble | None:
        """Only in a fight does it depend on the parameters whether there is any."""
        if goal.type != "DEFEAT" and not find_trouble(self._level, state, goal, 0):
            return None
        return self._ask(partial(trouble_with, self._level, state, goal))

    def _decompose(self, state: State, top: Frame, goal: Goal) -> None:
        top.begun, steps = True, top.actions or ((case := self._retrieve(state, goal)) and case.steps)
        if not steps:
            self._pop(state, "no case shows how")
        elif len(actions := [step for step in steps if isinstance(step, Action)]) < len(steps):
            top.expanded = True
            self.goals += self._children(state, top, goal, steps)[::-1]
        elif trouble := self._trouble(state, goal):
            self._repair(state, top, trouble)
        else:
            self.actions, self._adapted = actions[::-1], False

    def _children(self, state: State, parent: Frame, goal: Goal, steps: tuple[Action | SubGoal, ...]) -> list[Frame]:
        """Those that act on the parent's entity inherit it, and a lock's key is the one that fits."""
        frames: list[Frame] = []
        for step in steps:
            if isinstance(step, Action):
                if not frames or not frames[-1].actions:
                    frames.append(Frame(goal.type, None, goal.entity, parent.depth))
                frames[-1].actions += (step,)
            elif goal.type == "UNLOCK" and step.thing.kind == "key":
                if (key := self._nearest(state, keys_for(self._level, goal.entity))) is not None:
                    frames.append(Frame(step.goal, step.thing, key, parent.depth))
            else:
                inherits = self._level.entities[goal.entity].kind in KINDS[step.goal]
                frames.append(Frame(step.goal, step.thing, goal.entity if inherits else None, parent.depth))
        return frames

    def _adapt(self, state: State, goal: Goal, action: Action) -> Action:
        """A move gets a new place, and opening and attacking a new direction."""
        if goal.type in ("EQUIP", "DROP") or action.verb == "pick up":
            return action
        near, cell = survey(self._level, state.hero.cell, state.blocking), state.cells[goal.entity]
        way, beside = near.steps_to(cell), goal.type in ("OPEN", "DEFEAT")
        if action.verb == "move":
            self._way = (way[:-1] if beside else way)[::-1]
            adapted = replace(action, to=self._level.place(near.parents[cell] if beside else cell))
        else:
            adapted = replace(action, direction=way[-1])  # type: ignore[arg-type]
        self._note(state, "adapt", self.goals[-1], f"{action} becomes {adapted}")
        return adapted

    def _repair(self, state: State, top: Frame, trouble: Trouble) -> None:
        unfinished = {
            Goal(frame.type, frame.entity) for frame in self.goals if frame.begun and frame.entity is not None
        }
        means = frozenset(state.hero.held), state.hero.weapon, state.hero.armour, state.blocking
        ruled_out = unfinished | self._failed
        remedy = next(
            (goal for goal in trouble.remedies if goal not in ruled_out and (goal, means) not in self._tried), None
        )
        if remedy is None or top.depth >= _DEEPEST_REPAIR:
            self._pop(state, trouble.cause)
        else:
            self._tried.add((remedy, means))
            self.goals.append(Frame(remedy.type, None, remedy.entity, top.depth + 1))
            self._note(state, "repair", self.goals[-1], trouble.cause)

    def _perform(self, state: State, goal: Goal) -> Input | None:
        """The top action's next input, or None if that action is finished."""
        action = self.actions[-1]
        given = (
            Input("step", self._way[-1])
            if action.verb == "move" and self._way
            else Input(action.verb, action.direction or goal.entity)
        )
        if action.blows == 0 or not is_legal(self._level, state, given):
            self.actions.pop()
            return None
        if action.verb == "move":
            self._way.pop()
        elif action.blows:
            self.actions[-1] = replace(action, blows=action.blows - 1)
        return given

    def _pop(self, state: State, why: str) -> None:
        frame, self.actions = self.goals.pop(), []
        if frame.entity is not None and not frame.actions:
            if not holds(state, frame.type, frame.entity):
                self._failed.add(Goal(frame.type, frame.entity))
            elif frame.begun:
                self._failed.clear()
        self._note(state, "pop", frame, why)

    def _note(self, state: State, kind: str, frame: Frame, text: str = "") -> None:
        if self._explain:
            self.log.append((state.turn, kind, self.describe(frame) + (f": {text}" if text else "")))

    def describe(self, frame: Frame) -> str:
        if frame.entity is None:
            return f"{frame.type}({frame.recorded.kind if frame.recorded else 'exit'}?)"
        entity = self._level.entities[frame.entity]
        return f"{frame.type}({f'{entity.colour} {entity.kind}'.strip()} {frame.entity})"
