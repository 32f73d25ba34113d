"""The traits of a player of a Gymnasium game."""

from collections.abc import Sequence

from bclone.core.contract.domain import Domain
from bclone.core.style.watcher import TraitKind, Watcher
from bclone.games.gym.run_statistics import LOSSES
from bclone.traces.trace import Trace

_ADVICE = {
    "return": "Record each step's reward.",
    "losses": "Record whether each episode was won.",
    "action_changes": "Record the actions.",
    "action_size": "Record the actions.",
    "first_action": "Record the actions.",
}


class GymWatcher(Watcher):
    def kinds(self, domain: Domain, runs: Sequence[Trace]) -> Sequence[TraitKind]:
        kinds = super().kinds(domain, runs)
        return [
            each._replace(advice=_ADVICE.get(each.statistic.name, each.advice), all_or_none=each.statistic == LOSSES)
            for each in kinds
        ]
