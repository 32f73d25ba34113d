"""Those for whom levels are made: as a search takes them, and as a page names them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bclone.board.players import find_board_clones, game_of
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.core.clones.resolving import AgentLike
from bclone.studio.roster import PRESET, Roster
from bclone.traces.errors import InputError

_MOST_NAMED = 3


class Audience(NamedTuple):
    agents: list[AgentLike]
    #: Each player's identity, by the name that the search has for them. It has its own for one without a code.
    players: dict[str, str]
    presets: list[str]
    who: str

    @classmethod
    def of(cls, roster: Roster, chosen: Sequence[str]) -> "Audience":
        clones = roster.clones(chosen)
        game_of(clones)  # Players of two games are refused before any work starts.
        agents: list[AgentLike] = [clone.profile or clone.name for clone in clones]
        searched = zip(find_board_clones(agents), dict.fromkeys(chosen), strict=True)
        players = {each.name: name for each, name in searched if each.profile}
        presets = [clone.name for clone in clones if not clone.profile]
        return cls(agents, players, presets, in_short([clone.name for clone in clones]))


def in_short(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def audience_view(players: Sequence[PlayerFolder], presets: Sequence[str]) -> dict[str, Any]:
    who = in_short([*(player.code or "" for player in players), *presets])
    return {"code": who, "clones": [*(player.path.name for player in players), *(PRESET + name for name in presets)]}


def warnings_about_players(players: Sequence[PlayerFolder], presets: Sequence[str], design: str) -> list[str]:
    """What their folders keep about a level or a catalogue, each warning once."""
    codes = defaultdict(list)
    for player in players:
        with suppress(InputError):
            for warning in player.designs.load(design).warnings:
                codes[warning].append(player.code or "")
    several = len(players) + len(presets) > 1
    return [f"{', '.join(each)}: {text}" if several else text for text, each in codes.items()]
