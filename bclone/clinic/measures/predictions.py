"""Levels queued for a player's next visit, and how their play compared with the prediction."""

import datetime
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from statistics import median
from typing import Annotated, NamedTuple

import scipy
from pydantic import BaseModel, ConfigDict, Field

from bclone.games.balance.preview import Preview
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import format_level, parse_level

_UNLIKELY, _ENOUGH_RUNS = 0.05, 10

_Share = Annotated[float, Field(ge=0, le=1)]


class Prediction(NamedTuple):
    win_rate: _Share
    low: _Share
    high: _Share
    seconds: float


class Queued(BaseModel):
    """A copy of the level and of the prediction, so that neither can change afterwards."""

    model_config = ConfigDict(frozen=True)

    id: Annotated[str, Field(pattern="^[0-9a-f]{8}$")]
    date: datetime.date
    toml: str
    prediction: Prediction

    @classmethod
    def of(cls, preview: Preview) -> "Queued":
        numbers = (preview.win_rate, *preview.win_interval, preview.median_seconds)
        prediction = Prediction(*(round(number, 3) for number in numbers))
        return cls(
            id=secrets.token_hex(4), date=datetime.date.today(), toml=format_level(preview.level), prediction=prediction
        )

    @property
    def level(self) -> Level:
        return parse_level(self.toml, "queued")

    def meta(self) -> dict[str, str]:
        """For the runs on it, which then tell the whole story wherever they go."""
        return {"queued": self.id, "predicted": " ".join(map(str, self.prediction))}


def predicted_meta(win_rate: float) -> dict[str, str]:
    """For a run on a level that was chosen just before it."""
    return {"predicted": f"{win_rate:.3f}"}


class Comparison(NamedTuple):
    level: str
    prediction: Prediction
    runs: int
    wins: int
    #: The median of the wins.
    seconds: float | None
    finding: str


def compare_with_predictions(runs: Iterable[tuple[Mapping[str, str], float]]) -> list[Comparison]:
    """From each run's metadata and seconds. Those that were not predicted, or were broken off, are passed over."""
    groups: dict[tuple[str, str, Prediction], list[float | None]] = defaultdict(list)
    for meta, seconds in runs:
        with suppress(KeyError, TypeError, ValueError):
            key = meta["queued"], meta["level"], Prediction(*map(float, meta["predicted"].split()))
            if meta["outcome"] != "stopped":
                groups[key].append(seconds if meta["outcome"] == "won" else None)
    found = []
    for (_, level, prediction), times in groups.items():
        won = [seconds for seconds in times if seconds is not None]
        finding = _finding(prediction, len(won), len(times))
        found.append(Comparison(level, prediction, len(times), len(won), median(won) if won else None, finding))
    return found


def _finding(prediction: Prediction, wins: int, runs: int) -> str:
    """A surprise must be unlikely even at the nearer end of the interval."""
    if scipy.special.bdtr(wins, runs, prediction.low) < _UNLIKELY:
        return "harder than predicted"
    if scipy.special.bdtr(runs - wins, runs, 1 - prediction.high) < _UNLIKELY:
        return "easier than predicted"
    return "as predicted" if runs >= _ENOUGH_RUNS else "no surprise, but too few runs to test it"
