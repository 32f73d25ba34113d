"""One game in a page. The page keeps the clock: it sends what its player did, and gets what there is to see."""

from abc import ABC, abstractmethod
from typing import Any

from pydantic import BaseModel, Field

from bclone.core.clones.clone import Clone, Draw
from bclone.studio.games.folder import GameFolder
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace


class Opening(BaseModel):
    """The first message. With an agent the page watches, and without one it plays."""

    player: str = Field(min_length=1, max_length=40)
    level: str = Field(max_length=20_000)
    agent: str | None = None
    seed: int = 0
    #: For a game of a study.
    participant: int | None = Field(default=None, ge=1, le=999)


class Session(ABC):
    """`agent` is None when a person plays."""

    @staticmethod
    def clone_before_a_fit(folder: GameFolder) -> Clone:
        """Make a clone straight from the recordings, in a game whose agent can learn without a fit."""
        raise InputError("there is no clone yet. Play, and then choose 'Clone my play'.")

    @abstractmethod
    def __init__(self, opening: Opening, agent: Draw | None) -> None: ...

    @abstractmethod
    def scene(self) -> dict[str, Any]:
        """What does not change."""

    @abstractmethod
    def act(self, message: str) -> None: ...

    @abstractmethod
    def view(self) -> dict[str, Any]:
        """With `over` true at the end. A person's view holds nothing that the rules hide."""

    @abstractmethod
    def worth_keeping(self) -> bool:
        """Whether enough has happened."""

    @abstractmethod
    def trace(self) -> Trace: ...
