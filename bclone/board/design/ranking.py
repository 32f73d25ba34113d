"""Many levels, ranked by how hard an audience would find them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.design.audience import AudiencePreview, summed_up
from bclone.board.design.cautions import about_guesses, about_levels, about_players
from bclone.board.design.lineup import Entrant, LevelLike, open_levels
from bclone.board.design.segments import Segment, Standing, segments_of, standing_of
from bclone.board.design.trust import Played, played_by
from bclone.board.players import find_board_clones, in_their_game
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike, warn_of
from bclone.core.play.preview import RUNS, Forecast, win_interval
from bclone.core.play.previewer import median_length
from bclone.core.play.simulation import check_runs
from bclone.core.seeds import derive
from bclone.core.threads import OnProgress, ThreadPool
from bclone.games.balance.domain import Balance
from bclone.games.balance.experience import asked_by
from bclone.games.balance.preview import EXAMPLES, never_shown
from bclone.games.balance.trials import run_trials
from bclone.physics.balance.level import Level
from bclone.traces.errors import InputError

# With so many runs on a level, the luck of its win rate is a point at most. Each player's own needs a few too.
_RUNS_A_LEVEL, _LEAST_RUNS_EACH = 2500, 48


@dataclass(frozen=True)
class RankedLevel:
    """One row of a `LevelRanking`."""

    level: str
    file: Path | None
    win_rate: float
    win_interval: tuple[float, float]
    median_seconds: float
    shut_out: list[str]
    types: dict[str, Standing]
    preview: AudiencePreview = field(repr=False)

    def summary(self) -> dict[str, Any]:
        plain = {key: value for key, value in vars(self).items() if key != "preview"}
        types = {label: each._asdict() for label, each in self.types.items()}
        return plain | {"types": types, "trouble": self.preview.trouble and self.preview.trouble._asdict()}


@dataclass(frozen=True)
class LevelRanking:
    """The result of `rank_levels`.

    Attributes:
        levels: Hardest first. Each has `level` (its file's stem), `file`, `win_rate`, a 90% `win_interval`,
            `median_seconds`, the players who are `shut_out`, the same four for each of the `types`, and a `preview`
            that `plot_heat` draws.
        runs: Of each player on each level.
        types: Each has `players` and a `description`. There are none if the players form none, as `about_types` says.
        played: For each level that the players were recorded on, their `real` runs beside those `predicted` by clones
            that were fitted without them.
        unreadable: An error for each file that is left out.
    """

    levels: list[RankedLevel]
    players: list[str]
    simulated: bool
    runs: int
    types: dict[str, Segment]
    about_types: str
    played: list[Played]
    unreadable: list[InputError]
    warnings: list[str]

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON, without the heat maps."""
        return vars(self) | {
            "levels": [each.summary() for each in self.levels],
            "types": {label: each._asdict() for label, each in self.types.items()},
            "played": [each.summary() for each in self.played],
            "unreadable": [{"file": each.file, "problem": each.problem} for each in self.unreadable],
        }

    def rows(self, names: Mapping[str, str] | None = None) -> list[dict[str, Any]]:
        """One for each level. `names` replace the players' own."""

        def columns(of: RankedLevel | Standing, prefix: str = "") -> dict[str, Any]:
            rates = zip(("win_rate", "low", "high"), np.round([of.win_rate, *of.win_interval], 4).tolist(), strict=True)
            rest = {"median_seconds": of.median_seconds, "shut_out": len(of.shut_out)}
            return {prefix + key: value for key, value in (*rates, *rest.items())}

        rows = []
        for rank, each in enumerate(self.levels, 1):
            who = "; ".join((names or {}).get(player, player) for player in each.shut_out)
            row = {"rank": rank, "level": each.level, **columns(each), "shut_out_players": who}
            for label, standing in each.types.items():
                row |= columns(standing, f"type_{label}_")
            rows.append(row | {"simulated": self.simulated})
        return rows


def rank_levels(
    agents: AgentLike | Sequence[AgentLike],
    levels: LevelLike | Sequence[LevelLike],
    params: Mapping[str, object] | None = None,
    *,
    runs: int | None = None,
    reach: float | None = None,
    seed: int = 0,
    on_progress: OnProgress | None = None,
) -> LevelRanking:
    """Rank levels of the board by how hard several players would find them. `to_pandas` gives the table.

    Args:
        agents: Profiles, their files or folders of them, or the names of agents or presets.
        levels: Levels, their names or files, or folders of them. An unreadable file is left out, with a warning.
        runs: Of each player on each level. By default there are enough for a luck of about one point in the mean.
        reach: The furthest tilt up a level's ramps that the players were measured to hold.
    """
    clones = find_board_clones(agents, params)
    return rank_for(clones, *open_levels(levels), runs, reach, seed, on_progress, as_fitted=not params)


def rank_for(
    clones: Sequence[Clone],
    entrants: Sequence[Entrant],
    unreadable: list[InputError],
    runs: int | None,
    reach: float | None,
    seed: int,
    on_progress: OnProgress | None,
    as_fitted: bool,
) -> LevelRanking:
    warn_of(f"Left out {error}" for error in unreadable)
    if runs is None:
        runs = max(-(-_RUNS_A_LEVEL // len(clones)), _LEAST_RUNS_EACH)
        runs = min(runs, RUNS) if any(clone.in_python for clone in clones) else runs
    check_runs(runs)
    if reach is not None and not any(each.level.has_ramps for each in entrants):
        raise InputError("a reach is for levels of the board that have ramps.")
    previews, unseen = {}, {}
    with ThreadPool(None) as threads:
        results = threads.map(lambda each: _play(clones, each.level, runs, reach, seed), entrants)
        segments = segments_of(clones, seed)
        for each, found in zip(entrants, results, strict=True):
            previews[each.name], unseen[each.name] = found
            if on_progress:
                on_progress(each.name, len(previews) / len(entrants))
    ranking = ranking_of(clones, entrants, list(previews.values()), segments, as_fitted)
    warnings = [*about_players(clones), *about_guesses(unseen), *about_levels(previews)]
    return replace(ranking, unreadable=unreadable, warnings=warnings)


def ranking_of(
    clones: Sequence[Clone],
    entrants: Sequence[Entrant],
    previews: Sequence[AudiencePreview],
    segments: tuple[dict[str, Segment], str],
    as_fitted: bool,
) -> LevelRanking:
    """Without warnings. What was predicted for played levels says nothing of clones that are not `as_fitted`."""
    types, about_types = segments
    levels = [
        RankedLevel(
            each.name,
            each.file,
            *standing_of(found, [clone.name for clone in clones]),
            {label: standing_of(found, segment.players) for label, segment in types.items()},
            found,
        )
        for each, found in zip(entrants, previews, strict=True)
    ]
    return LevelRanking(
        levels=sorted(levels, key=lambda each: (each.win_rate, -each.median_seconds)),
        players=[clone.name for clone in clones],
        simulated=all(clone.simulated for clone in clones),
        runs=previews[0].runs,
        types=types,
        about_types=about_types,
        played=played_by(clones, entrants) if as_fitted else [],
        unreadable=[],
        warnings=[],
    )


def _play(
    clones: Sequence[Clone], level: Level, runs: int, reach: float | None, seed: int
) -> tuple[AudiencePreview, list[list[str]]]:
    """With what the level asks for that each player's recordings never showed."""
    level = in_their_game(clones, level)
    if reach is not None and level.has_ramps:
        clones = [Balance.previewer.with_reach(clone, level, reach) for clone in clones]
    # A few runs show what the level asks of anyone. Each player's own would take longer than all their trials.
    turns = [clones[number * len(clones) // EXAMPLES].turns(seed + number)[0] for number in range(EXAMPLES)]
    asked = asked_by([game.play(agent, params, level, seed, game.engines[-1]) for game, agent, params in turns])
    forecasts, unseen = [], []
    for number, clone in enumerate(clones):
        # Luck averages out only if each player has their own.
        trials = run_trials(clone, level, runs, derive(seed, "member", number))
        forecasts.append(Forecast(clone, trials, [], win_interval(clone, level, trials.wins), []))
        unseen.append(never_shown(clone, level, asked | {"median_seconds": median_length([trials])}))
    return summed_up(level, forecasts), unseen
