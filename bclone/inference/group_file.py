"""A group of players as a file: the population's mean and spread, which a later fit can start from."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from bclone.inference.priors import Prior
from bclone.traces.errors import InputError, check_version
from bclone.traces.files import read_text
from bclone.traces.records import Strict, checked, write_record
from bclone.traces.syntax import parse_json

FORMAT = 1

_Value = bool | int | float | str


class GroupDifference(Strict):
    """One group less the other. For a flag or a choice, it is the share of players who have `value`."""

    value: _Value | None = None
    difference: float
    #: 95%, for this parameter alone. A share has none.
    interval: tuple[float, float] | None
    #: Allows for all the parameters that were compared.
    p_value: float
    clear: bool


class GroupTrait(Strict):
    """A trait of a population."""

    mean: float
    #: 90%, of the mean.
    interval: tuple[float, float]
    #: Where nine in ten of its players lie.
    usual: tuple[float, float]
    unit: str


class Group(Strict):
    """The result of `group`. It holds no player's own values, and `fit` takes it as its `prior`.

    Attributes:
        mean: Of the population. For a flag or a choice, it is the commonest value.
        spread: The standard deviation between players, without what the fits' own errors add.
        mean_intervals: 90%.
        predictive_spread: How far a new player may lie from the mean. It is the prior's spread.
        undetermined: Parameters that most of the fits left open. They have a mean, and no spread.
        differences: From the other group, if there was one. Each has the `difference`, its 95% `interval`, a `p_value`
            that allows for all the comparisons, and `clear`.
        traits: The players' traits that repeat, each with its `mean`, that mean's 90% `interval`, the `usual` range
            that holds nine players in ten, and a `unit`. `trait_differences` compares them with the other group's.
        for_prior: Where the clones mostly play another model than the one that a fit searches: the group of that one.
            It guides a search, and does not describe the players.
    """

    format: int = FORMAT
    domain: str
    agent: str
    players: int
    simulated: bool = False
    mean: dict[str, _Value]
    spread: dict[str, Annotated[float, Field(ge=0)]]
    mean_intervals: dict[str, tuple[float, float]] = Field(default_factory=dict)
    predictive_spread: dict[str, Annotated[float, Field(gt=0)]] = Field(default_factory=dict)
    undetermined: list[str] = Field(default_factory=list)
    differences: dict[str, GroupDifference] = Field(default_factory=dict)
    traits: dict[str, GroupTrait] = Field(default_factory=dict)
    trait_differences: dict[str, GroupDifference] = Field(default_factory=dict)
    warnings: list[str] = Field(default_factory=list)
    for_prior: "Group | None" = None

    @property
    def prior(self) -> Prior:
        if self.for_prior:
            return self.for_prior.prior
        return Prior(self.mean, {name: each for name, each in (self.spread | self.predictive_spread).items() if each})

    def save(self, path: str | Path) -> None:
        write_record(self, Path(path))


def load_group(path: str | Path) -> Group:
    """From the JSON that `bclone group` or `Group.save` wrote."""
    path = Path(path)
    content = parse_json(read_text(path), path)
    if not isinstance(content, dict) or "spread" not in content:
        hint = (
            " To start from one player's profile, use --from."
            if isinstance(content, dict) and "params" in content
            else ""
        )
        raise InputError(f"this is not a group, as 'bclone group' writes it.{hint}", path)
    check_version("group format", content.get("format", 1), FORMAT, path)
    return checked(Group, content, "group", path)
