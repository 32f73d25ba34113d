"""How would all these players do on that level, and where does it go wrong?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.board.players import find_board_clones, in_their_game
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike
from bclone.core.play.preview import RUNS, Forecast, doubts_by_name, forecast, mean_interval
from bclone.core.play.previewer import Results, median_length
from bclone.core.threads import ThreadPool
from bclone.games.balance.losses import Loss, Trouble, losses_of, troubles_of
from bclone.games.balance.preview import about_the_level
from bclone.games.balance.trials import joined
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.traces.trace import Floats

#: A player who wins fewer runs than this is shut out.
SHUT_OUT_BELOW = 0.2

# For a preview that follows each stroke, the members share these runs, within the limits.
_QUICK_RUNS, _LEAST_RUNS_EACH = 1280, 64
_SHARE_FOR_A_TIE, _LEAST_TIED = 0.7, 0.02


class Member(NamedTuple):
    """One player of an audience."""

    player: str
    simulated: bool
    win_rate: float
    median_seconds: float
    shut_out: bool
    win_interval: tuple[float, float]


class _Ends(NamedTuple):
    wins: NDArray[np.bool_]
    seconds: Floats


@dataclass(frozen=True)
class AudiencePreview:
    """How several players would do on a level of the board.

    Attributes:
        runs: Of each member.
        win_rate: The mean of the members' win rates.
        win_interval: 90%, as in a preview.
        spread: The win rates that a tenth of the members stay below, and a tenth exceed.
        members: Each has `player`, `simulated`, `win_rate`, `win_interval`, `median_seconds` and `shut_out`.
        shut_out: The players who win less than one run in five.
        trouble: Where most runs are lost, as `column`, `row`, `how`, `share` and `cells`. None if no run was.
    """

    level: Level = field(repr=False)
    runs: int
    win_rate: float
    win_interval: tuple[float, float]
    spread: tuple[float, float]
    members: list[Member] = field(repr=False)
    shut_out: list[str]
    trouble: Trouble | None
    losses: list[Loss] = field(repr=False)
    warnings: list[str]
    heat: Floats = field(repr=False, compare=False)
    results: Sequence[Results] = field(repr=False, compare=False)

    @property
    def sentence(self) -> str:
        wins = "{:.0%} of the runs (90% interval {:.0%} to {:.0%})".format(self.win_rate, *self.win_interval)
        if len(self.members) == 1:
            return f"The player wins {wins}, and is shut out." if self.shut_out else f"The player wins {wins}."
        if self.spread[1] - self.spread[0] > 0.01:
            wins += ", and most of them from {:.0%} to {:.0%}".format(*self.spread)
        shut_out = (
            f"Shut out, with under {SHUT_OUT_BELOW:.0%}: {', '.join(self.shut_out)}."
            if self.shut_out
            else "Nobody is shut out."
        )
        return f"The {len(self.members)} players win {wins}. {shut_out}"

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON, without the heat map."""
        return {key: value for key, value in vars(self).items() if key not in ("heat", "results")} | {
            "level": self.level.name,
            "members": [member._asdict() for member in self.members],
            "trouble": self.trouble and self.trouble._asdict() | {"sentence": self.trouble.sentence},
            "losses": [loss._asdict() for loss in self.losses],
        }


def preview_audience(
    agents: AgentLike | Sequence[AgentLike],
    level: Level | str | Path,
    params: Mapping[str, object] | None = None,
    *,
    runs: int = RUNS,
    seed: int = 0,
) -> AudiencePreview:
    """Predict how several players would do on a level of the board, each of whom plays it `runs` times.

    Args:
        agents: Profiles, their files or folders of them, or the names of agents or presets.
    """
    return survey(find_board_clones(agents, params), load_level(level), seed, runs)


def survey(clones: Sequence[Clone], level: Level, seed: int = 0, runs: int | None = None) -> AudiencePreview:
    runs = min(max(_QUICK_RUNS // len(clones), _LEAST_RUNS_EACH), RUNS) if runs is None else runs
    level = in_their_game(clones, level)
    with ThreadPool(None) as threads:
        return summed_up(level, list(threads.map(lambda clone: forecast(clone, level, runs, seed), clones)))


def summed_up(level: Level, forecasts: Sequence[Forecast]) -> AudiencePreview:
    members = list(map(_member, forecasts))
    rates = [member.win_rate for member in members]
    low, high = np.quantile(rates, (0.1, 0.9), method="nearest").tolist()
    trials = joined([each.results for each in forecasts])
    losses = losses_of(level, trials.outcomes, trials.ends)
    troubles = troubles_of(level, losses, 2)
    return AudiencePreview(
        level=level,
        runs=len(forecasts[0].results.wins),
        win_rate=float(np.mean(rates)),
        win_interval=mean_interval(forecasts),
        spread=(low, high),
        members=members,
        shut_out=[member.player for member in members if member.shut_out],
        trouble=troubles[0] if troubles else None,
        losses=losses,
        warnings=[*about_the_level(level, trials, losses), *_about_a_tie(troubles), *doubts_by_name(forecasts)],
        heat=trials.heat / len(trials.wins),
        results=[_Ends(each.results.wins, each.results.seconds) for each in forecasts],
    )


def _about_a_tie(troubles: Sequence[Trouble]) -> Iterator[str]:
    if len(troubles) > 1 and troubles[1].share >= max(_SHARE_FOR_A_TIE * troubles[0].share, _LEAST_TIED):
        column, row, _, share, _ = troubles[1]
        yield f"Nearly as many runs, {share:.0%}, are lost around column {column}, row {row}. Either may be worse."


def _member(found: Forecast) -> Member:
    rate = float(found.results.wins.mean())
    seconds = median_length([found.results])
    return Member(found.clone.name, found.clone.simulated, rate, seconds, rate < SHUT_OUT_BELOW, found.interval)
