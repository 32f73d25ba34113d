"""The types among some profiles."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from bclone.core.clones.profile import Profile, load_profile
from bclone.core.clones.resolving import find_clone, warn_of
from bclone.core.contract.concerns import listed
from bclone.core.style.sorting import LEAST_PLAYERS, Types, sort_into_types
from bclone.research.analysis.groups import Profiles, profiles_in
from bclone.traces.errors import InputError


def types(profiles: Profiles | Mapping[str, Profile], *, seed: int = 0) -> Types:
    """Sort six players or more into types, or say that they form none.

    Args:
        profiles: Files, which go by their names, a folder of them, or profiles by name.
    """
    # As clones, so that an edited profile does not pass for the player that it was fitted to.
    players = {name: find_clone(each).profile or each for name, each in named_profiles(profiles).items()}
    if len(players) < LEAST_PLAYERS:
        raise InputError(f"types need {LEAST_PLAYERS} players or more, and this has {len(players)}.")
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
