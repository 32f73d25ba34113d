"""Each person's success under each condition, observed beside predicted."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bclone.core.clones.profile import Profile
from bclone.core.contract.domain import Domain
from bclone.core.play.preview import preview
from bclone.traces.errors import InputError

Conditions = Mapping[str, Any]


class Success(NamedTuple):
    """Of one person under one set of conditions.

    Attributes:
        fitted: Whether the clone was fitted to runs under these conditions.
        runs: How many the person won or lost there. Without any, `observed` is NaN.
        low, high: The 90% interval of the person's win rate, around `predicted`.
    """

    player: str
    simulated: bool
    conditions: Conditions
    fitted: bool
    runs: int
    observed: float
    predicted: float
    low: float
    high: float

    def flat(self) -> dict[str, Any]:
        """With a column for each condition."""
        player, simulated, _, *rest = self._asdict().items()
        own = {f"condition_{name}" if name in self._fields else name: value for name, value in self.conditions.items()}
        return dict([player, simulated, *own.items(), *rest])


class Question(NamedTuple):
    """What a worker needs to fill in one person's rows."""

    player: str
    profile: Profile
    domain: str | Domain
    #: Each set of conditions, whether it was fitted, and whether each run under it was won.
    cells: Sequence[tuple[Conditions, bool, list[bool]]]
    plays: int
    seed: int


def answer(question: Question) -> list[Success] | InputError:
    player, profile, domain, cells, plays, seed = question
    rows = []
    for conditions, fitted, wins in cells:
        try:
            found = preview(profile, conditions, domain=domain, runs=plays, seed=seed)
        except InputError as error:
            return error
        observed = sum(wins) / len(wins) if wins else float("nan")
        rates = observed, found.win_rate, *found.win_interval
        rows.append(Success(player, profile.simulated, conditions, fitted, len(wins), *rates))
    return rows
