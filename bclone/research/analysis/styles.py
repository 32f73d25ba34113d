"""How someone plays, and how that differs from another player, another visit or a group."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from bclone.core.clones.clone import Draw
from bclone.core.clones.resolving import AgentLike, find_clone, warn_of
from bclone.core.clones.trait import Trait
from bclone.core.contract.domain import Domain
from bclone.core.play.simulation import play_runs
from bclone.core.recordings.door import open_recordings
from bclone.core.style.differences import differences
from bclone.core.style.measuring import watch, watch_recordings
from bclone.core.style.watcher import MORE_PLAY, amount, watcher_of
from bclone.inference.group_file import Group, load_group
from bclone.traces.errors import InputError
from bclone.traces.folders import SUFFIXES
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace, is_simulated

_PLAYS = 12


@dataclass(frozen=True)
class Style:
    """The result of `style`.

    Attributes:
        traits: By name. One that the runs cannot show has no value.
        portrait: A few sentences on what stands out.
        watched: `recordings`, or `clone` where there were none, and the clone played the game's reference levels.
        differences: `higher` or `lower` for each trait that really differs from the other player's, or that lies
            outside a group's usual range. `contrasts` says each in words.
    """

    domain: str
    simulated: bool
    watched: Literal["recordings", "clone"]
    traits: dict[str, Trait]
    portrait: list[str]
    differences: dict[str, Literal["higher", "lower"]] = field(default_factory=dict)
    contrasts: list[str] = field(default_factory=list)


def style(
    player: AgentLike | Traces,
    against: AgentLike | Traces | None = None,
    *,
    group: Group | str | Path | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    seed: int = 0,
) -> Style:
    """Say how someone plays, from their profile or straight from their recordings.

    Args:
        player: A profile, an agent or a preset, or recordings.
        against: Another player or an earlier visit, in any of those forms.
        group: Or a group from `group`, to say where the player stands out in it.
        level: Replaces the level that recordings name.
    """
    if against is not None and group is not None:
        raise InputError("a player is compared with another or with a group. Give one of them.")
    if level is not None and not (_is_recordings(player) or _is_recordings(against)):
        raise InputError("a level replaces that of recordings, and none were given.")
    own = _style_of(player, level, domain, seed)
    if group is not None:
        return _within(own, group if isinstance(group, Group) else load_group(group))
    if against is None:
        return own
    other = _style_of(against, level, domain or own.domain, seed)
    if own.watched != other.watched:
        warn_of(["One style is from recordings and the other from a clone's play, which can itself differ."])
    if not any(
        each.value is not None and other.traits.get(name, each).value is not None for name, each in own.traits.items()
    ):
        raise InputError(f"no trait is known for both, so there is nothing to compare. {MORE_PLAY}")
    found = differences(own.traits, other.traits)
    beside = {name: amount(other.traits[name]) for name in found}
    return replace(own, differences=found, contrasts=list(_contrasts(own.traits, found, beside)))


def _style_of(player: Any, level: Any, domain: str | Domain | None, seed: int) -> Style:
    if _is_recordings(player):
        recordings = open_recordings(player, domain, level)
        watched = watch_recordings(recordings)
        simulated = any(map(is_simulated, recordings.given))
        return Style(recordings.domain.name, simulated, "recordings", watched.traits, watched.sentences)
    clone = find_clone(player, domain)
    game = clone.domain
    if clone.profile and clone.profile.traits:
        warn_of([*clone.notes, *clone.profile.warnings])
        return Style(game.name, clone.simulated, "recordings", clone.profile.traits, clone.profile.portrait)
    warn_of(clone.doubts)
    levels = watcher_of(game).reference_levels(game)
    plays = [
        game.prepare(run, None)
        for each in levels
        for run in play_runs(clone, game.load_level(each), _PLAYS // len(levels), None, seed, 1)
    ]
    watched = watch(game, plays)
    return Style(game.name, clone.simulated, "clone", watched.traits, watched.sentences)


def _is_recordings(player: Any) -> bool:
    if isinstance(player, str | Path):
        return Path(player).is_dir() or Path(player).suffix.lower() in SUFFIXES
    return isinstance(player, Trace | list | tuple) and not isinstance(player, Draw)


def _within(own: Style, group: Group) -> Style:
    if own.domain != group.domain:
        raise InputError(f"this is a group at {group.domain}, and the player's game is {own.domain}.")
    if not group.traits:
        raise InputError("this group holds no traits. Fit its players again, and make it afresh.")
    found: dict[str, Literal["higher", "lower"]] = {}
    beside = {}
    for name, pooled in group.traits.items():
        trait, (least, most) = own.traits.get(name), pooled.usual
        if trait and trait.low is not None and trait.high is not None and (trait.low > most or trait.high < least):
            found[name] = "higher" if trait.low > most else "lower"
            beside[name] = f"{amount(trait, least)} to {amount(trait, most)} for most of the group"
    return replace(own, differences=found, contrasts=list(_contrasts(own.traits, found, beside)))


def _contrasts(traits: Mapping[str, Trait], found: Mapping[str, str], beside: Mapping[str, str]) -> Iterator[str]:
    for name, way in found.items():
        words = traits[name].higher if way == "higher" else traits[name].lower
        yield f"{words[:1].upper()}{words[1:]}: {amount(traits[name])} against {beside[name]}."
