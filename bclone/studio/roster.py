"""The clones that levels can be tried on. Opening one reads its player's runs, which is too slow for each stroke."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from bclone.board.players import find_board_clone
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.workspace import Workspace
from bclone.controllers.balance.human import AGENT
from bclone.core.clones.clone import Clone
from bclone.traces.errors import InputError

PRESET = "preset:"


class Roster:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._opened: dict[str, tuple[object, Clone | None]] = {}

    def players(self) -> list[PlayerFolder]:
        """Those who have a clone."""
        found = []
        for player in self._workspace.players():
            with suppress(InputError):  # The caseload names the damaged file.
                found += [player] * bool(self._latest(player))
        return found

    def clone(self, name: str) -> Clone:
        """By its player's folder, or a preset."""
        if (preset := name.removeprefix(PRESET)) in AGENT.presets:
            return _preset(preset)
        player = self._workspace.player(name)
        if (clone := self._latest(player)) is None:
            raise InputError(f"{player.record.code} has no clone. Fit a visit first.")
        return clone

    def clones(self, names: Sequence[str]) -> list[Clone]:
        if not names:
            raise InputError("choose at least one player.")
        return [self.clone(name) for name in dict.fromkeys(names)]

    def _latest(self, player: PlayerFolder) -> Clone | None:
        name, state = player.path.name, _state_of(player)
        if name not in self._opened or self._opened[name][0] != state:
            profile = player.latest_clone()
            self._opened[name] = state, find_board_clone(profile, name=player.record.code) if profile else None
        return self._opened[name][1]


@cache
def _preset(name: str) -> Clone:
    return find_board_clone(name)


def _state_of(player: PlayerFolder) -> object:
    """Files are written by renaming, so a folder's time changes with anything that comes, goes or is replaced in it."""
    state = {}
    for path in (player.path / "player.json", *player.path.glob("*/clone.json"), *player.path.glob("*/runs")):
        with suppress(FileNotFoundError):
            state[path] = path.stat().st_mtime_ns
    return state
