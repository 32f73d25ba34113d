"""Many players, sorted into a few types by their traits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING

import numpy as np

from bclone.core.clones.profile import Profile, load_profile
from bclone.core.clones.resolving import find_clone, warn_of
from bclone.core.clones.trait import Trait
from bclone.core.contract.concerns import listed
from bclone.core.seeds import stream
from bclone.core.style.watcher import amount
from bclone.research.analysis.clustering import SMALLEST_CLUSTER, Labels, find_clusters, middles, sureness
from bclone.research.analysis.groups import Profiles, profiles_in
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEAST_PLAYERS = 2 * SMALLEST_CLUSTER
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


def types(profiles: Profiles | Mapping[str, Profile], *, seed: int = 0) -> Types:
    """Sort six players or more into types, or say that they form none.

    Args:
        profiles: Files, which go by their names, a folder of them, or profiles by name.
    """
    # As clones, so that an edited profile does not pass for the player that it was fitted to.
    players = {name: find_clone(each).profile or each for name, each in named_profiles(profiles).items()}
    if len(players) < _LEAST_PLAYERS:
        raise InputError(f"types need {_LEAST_PLAYERS} players or more, and this has {len(players)}.")
    if len(games := {profile.domain for profile in players.values()}) > 1:
        raise InputError(f"types are found within one game, and these are of {listed(sorted(games))}.")
    if bare := [name for name, each in players.items() if not any(trait.stated for trait in each.traits.values())]:
        raise InputError(
            f"'{bare[0]}' holds no traits. It may be old or edited, or from too little play. Fit it again."
        )
    seen: dict[tuple[float | None, ...], str] = {}
    for name, profile in players.items():
        if (first := seen.setdefault(tuple(trait.value for trait in profile.traits.values()), name)) != name:
            raise InputError(f"'{first}' and '{name}' have the very same traits. Give each player once.")
    codes = Counter(each.player for each in players.values() if each.player and not each.simulated)
    if repeated := sum(count > 1 for count in codes.values()):
        warn_of([f"{repeated} of the players have several profiles, which may make a type of one person."])
    simulated = any(profile.simulated for profile in players.values())
    return sort_into_types({name: profile.traits for name, profile in players.items()}, simulated, seed)


def named_profiles(profiles: Profiles | Mapping[str, Profile]) -> dict[str, Profile]:
    if isinstance(profiles, Mapping):
        return dict(profiles)
    given = profiles_in(profiles)
    stems = Counter(each.stem for each in given if isinstance(each, Path))
    return {
        str(place) if isinstance(each, Profile) else each.stem if stems[each.stem] == 1 else str(each): (
            each if isinstance(each, Profile) else load_profile(each)
        )
        for place, each in enumerate(given)
    }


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
