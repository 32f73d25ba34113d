"""The next probe or training level. The page asks for it and then the game does, and it is worked out once."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from bclone.board.coaching.coach import Coaching
from bclone.board.probe import Probe
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.probing import next_probe
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit_folder import VisitFolder, glance
from bclone.studio.roster import Roster

T = TypeVar("T")


class NextLevels:
    def __init__(self, roster: Roster, seed: int) -> None:
        self._roster, self._seed = roster, seed
        self._latest: dict[str, tuple[object, Any]] = {}
        self._working = threading.Lock()

    def probe(self, visit: VisitFolder) -> Probe:
        runs = [glance(file).sha256 for file in visit.files("runs")]
        return self._once("probe", runs, lambda: next_probe(visit, self._seed))

    def training(self, player: PlayerFolder, training: Training) -> Coaching:
        clone = self._roster.to_train_with(player, training.visit)
        runs = [glance(file).sha256 for file in training.files]
        state = runs, training.session, training.aims, training.next_prescription(), clone and clone.profile
        return self._once("training", state, lambda: training.next_step(clone))

    def forget(self) -> None:
        self._latest.clear()

    def _once(self, kind: str, state: object, work_out: Callable[[], T]) -> T:
        with self._working:
            if (latest := self._latest.get(kind)) is None or latest[0] != state:
                latest = self._latest[kind] = state, work_out()
            return latest[1]
