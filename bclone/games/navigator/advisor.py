"""Watches a player's outcomes, and says when the rule has changed and what pays now."""

from typing import Any

from bclone.physics.navigator.rules import OUTCOMES, RATE
from bclone.physics.navigator.sky import OUTCOME

_HOW = {
    "land": "land ships on their own planet",
    "deplete": "bump shielded ships of one colour together",
    "destroy": "crash ships that have lost their shield",
    "fuse": "fuse two different basic colours",
}
_NEWS_TICKS = 8 * RATE


class Advisor:
    """It sees only what the player sees: the points of each outcome, and the planets."""

    def __init__(self) -> None:
        self._paid: dict[str, int] = {}
        self._planets: int | None = None
        self._changed_at = -_NEWS_TICKS

    def watch(self, rows: Any, planets: int, tick: int) -> bool:
        """Takes the log's new rows, and gives whether they show a change."""
        changed = self._planets not in (None, planets)
        self._planets, self._paid = planets, {} if changed else self._paid
        for outcome, points in rows[rows["what"] == OUTCOME][["detail", "points"]].tolist():
            if self._paid.get(OUTCOMES[outcome], points) != points:
                changed, self._paid = True, {}
            self._paid[OUTCOMES[outcome]] = points
        self._changed_at = tick if changed else self._changed_at
        return changed

    def advice(self, tick: int) -> str:
        known = self._paid
        good = [
            f"{_HOW[name]} ({known[name]:+})"
            for name in sorted(known, key=lambda name: -known[name])
            if known[name] > 0
        ]
        untried = [name for name in OUTCOMES if name not in known]
        parts = ["The rule has changed."] * (tick - self._changed_at < _NEWS_TICKS)
        parts += [f"It pays to {', and to '.join(good)}."] * bool(good)
        return " ".join(parts + [f"Not tried yet: {', '.join(untried)}."] * bool(untried))
