"""A game with the defaults of every optional part."""

from bclone.core.contract.game import Game
from bclone.core.contract.parts.batches import Batches
from bclone.core.contract.parts.checking import Checking
from bclone.core.contract.parts.likelihoods import Likelihoods
from bclone.core.contract.parts.outcomes import Outcomes
from bclone.core.contract.parts.pictures import Pictures
from bclone.core.contract.parts.reading import Reading
from bclone.core.contract.parts.scoring import Scoring
from bclone.core.contract.parts.searching import Searching


class Domain(Searching, Likelihoods, Checking, Pictures, Scoring, Batches, Outcomes, Reading, Game):
    """Joins a world to its agents. A subclass must give `name`, `agents`, `signals` and `play`.

    Every other member belongs to an optional part and has a plain default, which a subclass may replace or extend.
    """
