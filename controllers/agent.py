"""What the rest of the toolkit knows about an agent."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bclone.controllers.parameters import Params, Space


@dataclass(frozen=True, eq=False)
class Agent:
    """A named way of playing. Its domain knows how to run it.

    Attributes:
        random: Whether two runs with the same parameters differ.
        presets: Named sets of values that differ from the defaults.
    """

    name: str
    summary: str
    space: Space
    random: bool = False
    presets: Mapping[str, Params] = field(default_factory=dict)
