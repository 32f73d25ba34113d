"""Many players, sorted into a few types by their traits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import TYPE_CHECKING

import numpy as np

from bclone.core.clones.trait import Trait
from bclone.core.contract.concerns import listed
from bclone.core.seeds import stream
from bclone.core.style.clustering import SMALLEST_CLUSTER, Labels, find_clusters, middles, sureness
from bclone.core.style.watcher import amount
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEAST_PLAYERS = 2 * SMALLEST_CLUSTER
# A type is described by the traits in which it lies this many of its own spreads from the other players.
_TELLING_SPREADS, _MOST_TELLING = 1.5, 3


@dataclass(frozen=True)
class Types:
    """The result of `types`.

    Attributes:
        types: Each player's type, from `A` for the largest. Players who form no types are all `A`.
        sureness: For each player, how often they keep their type when all traits are moved by their errors.
        descriptions: A sentence for each type.
        typical: For each type, the player nearest to its middle. Their clone stands for the type.
        p_value: How often players with no types would split as cleanly.
        traits: Each player's traits that the sorting went by.
    """

    types: dict[str, str]
    sureness: dict[str, float]
    descriptions: dict[str, str]
    typical: dict[str, str]
    p_value: float
    text: str
    simulated: bool
    traits: dict[str, dict[str, Trait]]

    def figure(self) -> "Figure":
        """One panel for each trait, with a dot for each player under their type."""
        from bclone.core.display.figures import RECORDED, literal, panels

        shown = next(iter(self.traits.values()))
        figure, all_axes = panels(len(shown), (2.4, 2.1), across=5)
        labels = list(self.descriptions)
        places = [labels.index(label) for label in self.types.values()] + np.linspace(-0.15, 0.15, len(self.types))
        for axes, (name, trait) in zip(all_axes, shown.items(), strict=True):
            values = np.array([each[name].value for each in self.traits.values()], float)
            axes.plot(places, values, "o", color=RECORDED, markersize=4, alpha=0.7)
            axes.set_xticks(range(len(labels)), labels)
            axes.set(xlim=(-0.5, len(labels) - 0.5), ylabel=literal(trait.unit))
            axes.set_title(literal(trait.meaning), fontsize=9)
        figure.suptitle("Types of simulated players" if self.simulated else "Types of players")
        return figure


def sort_into_types(players: Mapping[str, Mapping[str, Trait]], simulated: bool, seed: int) -> Types:
    first, everyone = next(iter(players.values())), list(players.values())
    shared = [name for name in first if all(name in each and each[name].stated for each in everyone)]
    if not shared:
        raise InputError("no trait is known for all of these players. Record more play.")
    points = np.array([[first[name].scaled(each[name].value) for name in shared] for each in everyone])
    errors = np.array([[each[name].error for name in shared] for each in everyone])
    # A trait counts by how well it is measured.
    units = np.sqrt(np.mean(errors**2, axis=0))
    points, errors, rng = points / units, errors / units, stream(seed, "types")
    labels, p_value = find_clusters(points, rng)
    names, letters = list(players), ascii_uppercase[: labels.max() + 1]
    from_the_middle = np.linalg.norm(points - middles(points, labels)[labels], axis=1)
    traits = {player: {name: each[name] for name in shared} for player, each in players.items()}
    if len(letters) > 1:
        text = (
            f"The players form {len(letters)} types. Chance gives so clean a split {p_value:.0%} of the time or less."
        )
    else:
        text = "These players form no clear types. They may differ by degrees, or be too few to tell."
    return Types(
        types={name: letters[label] for name, label in zip(names, labels.tolist(), strict=True)},
        sureness=dict(zip(names, sureness(points, errors, labels, rng).tolist(), strict=True)),
        descriptions={
            letter: _describe(points, labels, label, list(traits.values())) for label, letter in enumerate(letters)
        },
        typical={
            letter: names[int(np.where(labels == label, from_the_middle, np.inf).argmin())]
            for label, letter in enumerate(letters)
        },
        p_value=p_value,
        text=text,
        simulated=simulated,
        traits=traits,
    )


def _describe(points: Floats, labels: Labels, label: int, players: Sequence[Mapping[str, Trait]]) -> str:
    """By the traits in which the type lies beyond every other type."""
    own = labels == label
    if own.all():
        return "All of the players."
    centres = middles(points, labels)
    spread = np.maximum((points - centres[labels]).std(axis=0), 1.0)
    gaps = (centres[label] - np.delete(centres, label, axis=0)) / spread
    lead = gaps.min(axis=0).clip(0) + gaps.max(axis=0).clip(None, 0)
    phrases = []
    for place in np.argsort(-np.abs(lead))[:_MOST_TELLING].tolist():
        if abs(lead[place]) >= _TELLING_SPREADS:
            name, trait = list(players[0].items())[place]
            values = np.array([each[name].value for each in players], float)
            theirs, others = (amount(trait, float(np.median(values[among]))) for among in (own, ~own))
            phrases.append(f"{trait.higher if lead[place] > 0 else trait.lower} ({theirs} against {others})")
    return (
        f"Beside the others, this type {listed(phrases)}."
        if phrases
        else "No trait sets it apart from all the other types."
    )
