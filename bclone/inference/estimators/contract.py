"""What every estimator takes and gives: recordings and a prior in, draws out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bclone.core.clones.clone import Component
from bclone.core.clones.profile import CurvePoint
from bclone.core.threads import OnProgress, ThreadPool
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.priors import Prior
from bclone.inference.search.checkpoint import Checkpoint


class Resources(NamedTuple):
    """How the work is run. None of it changes the result."""

    threads: ThreadPool
    checkpoint: Checkpoint
    on_progress: OnProgress = lambda doing, done: None


@dataclass(frozen=True)
class ModelFit:
    """One model's best values and draws, and how they were found."""

    model: Component
    #: The plan's, and any factors for stretches that were kept.
    free: Sequence[str]
    stopped: str
    evaluations: int = 0
    failures: int = 0
    curve: Sequence[CurvePoint] = ()
    #: Free parameters that change no score.
    unused: frozenset[str] = frozenset()
    #: The model for each of the plan's folds. An estimator without a search leaves these to be estimated anew.
    folds: Sequence[Component] = ()
    #: Candidates that were scored after the search.
    later_evaluations: int = 0
    #: What the Markov chains are worth, if the draws are theirs.
    effective_draws: float | None = None
    #: The places of the shuffled draws, walker by walker and step by step.
    chain_order: Sequence[int] = ()


class Estimator(Protocol):
    def fit(self, plan: FitPlan, prior: Prior, seed: int, resources: Resources) -> ModelFit:
        """Fit the plan's model to its recordings. Ctrl-C gives the best so far, stopped as `interrupted`."""
