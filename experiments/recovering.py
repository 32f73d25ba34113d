"""What the recovery studies of the event games share: a clone and its rivals, judged on held-out runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

import bclone
from bclone.controllers.parameters import Params
from bclone.core.seeds import derive
from bclone.traces.trace import blind


@dataclass(frozen=True)
class Recovery:
    domain: bclone.Domain
    agent: bclone.Agent
    training: list[bclone.Trace]
    held_out: list[bclone.Trace]
    profile: bclone.Profile
    #: Of the `clone`, of `random` search with an equal budget, the `defaults`, and the teacher's own: the `floor`.
    params: dict[str, Params]
    seed: int

    @classmethod
    def run(
        cls,
        domain: bclone.Domain,
        agent: bclone.Agent,
        hidden: Params,
        seen: Sequence[Any],
        unseen: Sequence[Any],
        seed: int,
        quick: bool,
    ) -> Self:
        """One run on each level. The clone comes from the default fit."""
        training, held_out = (
            [
                bclone.simulate(level, agent, hidden, domain=domain, seed=derive(seed, purpose, index))[0]
                for index, level in enumerate(levels[: 2 if quick else None])
            ]
            for purpose, levels in (("seen", seen), ("unseen", unseen))
        )
        training, held_out = list(map(blind, training)), list(map(blind, held_out))

        def fit(**settings: Any) -> bclone.Profile:
            chosen = bclone.Settings(**settings)
            return bclone.fit(
                training, agent=agent, domain=domain, settings=chosen, seed=derive(seed, "fit"), workers=1
            )

        profile = fit(budget=40, certainty=False) if quick else fit()
        rival = fit(optimizer="random", budget=profile.evaluations, certainty=False)
        params = {"clone": profile.params, "random": rival.params, "defaults": agent.space.defaults, "floor": hidden}
        return cls(domain, agent, training, held_out, profile, params, seed)

    def scores(self, fitness: bclone.Fitness) -> dict[str, float]:
        objective = self.domain.objective(self.agent, self.held_out, fitness, derive(self.seed, "judge"))
        batch = np.array([self.agent.space.numbers(each) for each in self.params.values()])
        return dict(zip(self.params, objective.score(batch).mean(axis=1).tolist(), strict=True))


def closed(start: float, reached: float, floor: float) -> float:
    """The share of the gap from `start` to `floor`."""
    return (start - reached) / (start - floor) if start != floor else float(reached <= floor)
