"""The players' clones, up to date. Opening one reads its player's runs, which is too slow for each stroke."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from bclone.board.coaching.coach import reason_to_ignore
from bclone.board.players import find_board_clone
from bclone.clinic.measures.conditions import Device
from bclone.clinic.records.learning import evidence_of, latest_fit, up_to_date
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.records.workspace import Workspace
from bclone.controllers.balance.human import AGENT
from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import load_profile
from bclone.traces.errors import InputError

PRESET = "preset:"


@dataclass
class _Known:
    """Of a player whose folder is in this state."""

    state: object
    fitted: bool
    clones: dict[Device | None, Clone | None] = field(default_factory=dict)
    learning: threading.Lock = field(default_factory=threading.Lock)


class Roster:
    def __init__(self, workspace: Workspace, seed: int) -> None:
        self._workspace, self._seed = workspace, seed
        self._known: dict[str, _Known] = {}

    def players(self) -> list[PlayerFolder]:
        """Those who have a clone."""
        return [player for player in self._workspace.players() if player.code and self._has_clone(player)]

    def is_brought(self, player: PlayerFolder) -> bool:
        """Whether their clone is one from outside. It serves until a visit is fitted."""
        return not self._about(player).fitted and player.brought_clone.is_file()

    def clone(self, name: str) -> Clone:
        """By its player's folder, or a preset."""
        if (preset := name.removeprefix(PRESET)) in AGENT.presets:
            return _preset(preset)
        player = self._workspace.player(name)
        if (clone := self.latest(player)) is None:
            raise InputError(f"{player.record.code} has no clone. Fit a visit first.")
        return clone

    def clones(self, names: Sequence[str]) -> list[Clone]:
        if not names:
            raise InputError("choose at least one player.")
        return [self.clone(name) for name in dict.fromkeys(names)]

    def latest(self, player: PlayerFolder, device: Device | None = None) -> Clone | None:
        """From the player's latest fit, or their latest on one device."""
        known = self._about(player)
        with known.learning:
            if device not in known.clones:
                evidence = evidence_of(player, device)
                profile = up_to_date(evidence, self._seed) if evidence else None
                if device is None and self.is_brought(player):
                    profile = load_profile(player.brought_clone)
                known.clones[device] = find_board_clone(profile, name=player.record.code) if profile else None
            return known.clones[device]

    def on_device_of(self, player: PlayerFolder, visit: VisitFolder) -> Clone | None:
        """None also if its model is missing, since a visit can do without a clone."""
        with suppress(InputError):
            return self.latest(player, visit.record.conditions.device)
        return None

    def to_train_with(self, player: PlayerFolder, visit: VisitFolder) -> Clone | None:
        clone = self.on_device_of(player, visit)
        return clone if clone and not reason_to_ignore(clone) else None

    def forget(self, player: PlayerFolder) -> None:
        self._known.pop(player.path.name, None)

    def _has_clone(self, player: PlayerFolder) -> bool:
        return self._about(player).fitted or self.is_brought(player)

    def _about(self, player: PlayerFolder) -> _Known:
        state, known = _state_of(player), self._known.get(player.path.name)
        if known is None or known.state != state:
            known = self._known[player.path.name] = _Known(state, latest_fit(player) is not None)
        return known


@cache
def _preset(name: str) -> Clone:
    return find_board_clone(name)


def _state_of(player: PlayerFolder) -> object:
    """Files are written by renaming, so a folder's time changes with anything that comes, goes or is replaced in it."""
    state = {}
    for pattern in ("player.json", "*/visit.json", "*/clone.json", "*/runs", "*/practice"):
        for path in player.path.glob(pattern):
            with suppress(FileNotFoundError):
                state[path] = path.stat().st_mtime_ns
    return state
