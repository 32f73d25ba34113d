"""Put runs on their maps, all together: their coordinates, their tilt and the game's physics."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from bclone.core.contract.concerns import listed
from bclone.games.balance.game_physics import TIME_LIMIT
from bclone.games.balance.telemetry.endings import ended, time_limits, timed_out
from bclone.games.balance.telemetry.ground import CLEAR_CROWDING, Ground, crowding, path_of
from bclone.games.balance.telemetry.mapping import Given, Mapping, Turn, find_mappings
from bclone.games.balance.telemetry.physics import find_game, speeds, suitable_cell
from bclone.games.balance.telemetry.tilt import as_it_acted, full_tilt, tilt_of, tilt_turn, with_tilt
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import is_built_in
from bclone.physics.balance.placement import as_options
from bclone.physics.balance.recordings import check_fits, has_tilt
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.errors import InputError
from bclone.traces.reading.questions import Answer, Question, UnclearError
from bclone.traces.reading.settings import ImportSettings, signed_pair
from bclone.traces.trace import Trace

_MOST_MAPS = 8
# Engines differ by a step or so in when a tilt takes hold.
_LEAST_LEAD = 0.03
_METRES = (0.07, 0.2)


class Placing:
    """Its steps change `runs` and `levels`, which go in pairs, and say what they found in `how` and `warnings`.

    `settings` are the user's, and `read_as` those that the runs were read with.
    """

    def __init__(
        self, runs: Sequence[Trace], levels: Sequence[Level], settings: ImportSettings, read_as: ImportSettings
    ) -> None:
        self.runs, self.levels, self._settings, self._read_as = list(runs), list(levels), settings, read_as
        self.how: dict[str, str] = {}
        self.warnings: list[str] = []
        played = defaultdict(list)
        for run, level in zip(runs, levels, strict=True):
            played[level].append(run)
        grounds = {level: Ground(level, own) for level, own in played.items()}
        self._grounds = [grounds[level] for level in levels]
        self._most_played = [grounds[level] for level, _ in Counter(levels).most_common(_MOST_MAPS)]
        self._mapping = Mapping()

    def find_coordinates(self, resize: bool) -> bool:
        """Whether a mapping fits. Without one nothing changes, and without `resize` each map keeps its size."""
        settings, distinct = self._settings, set(self.levels)
        sized = {level.cell for level in distinct if "cell" in level.own_physics or is_built_in(level)}
        all_sized = not resize or all("cell" in level.own_physics or is_built_in(level) for level in distinct)
        given = Given(bool(settings.axes), bool(settings.origin), bool(settings.scale) and all_sized, all_sized)
        if not (found := find_mappings(self._most_played, given)):
            return False
        axes = self._read_as.signed_axes()
        if len(found) > 1:
            answers = [Answer(_pointing(each.turn.after(axes)), {"axes": each.turn.after(axes)}) for each in found]
            question = Question("axes", "Which of the file's axes point right and forward?", answers)
            file = self.runs[0].source.path if self.runs[0].source else None
            raise UnclearError("the runs fit the map in more than one way.", question, file)
        mapping = self._mapping = found[0]
        paths = [mapping.cells(ground, path_of(run)) for run, ground in zip(self.runs, self._grounds, strict=True)]
        if cell := self._cell(paths, sized) if resize else None:
            in_game = {level: level if is_built_in(level) else level.in_game({"cell": cell}) for level in distinct}
            self.levels = [in_game[level] for level in self.levels]
        if mapping != Mapping():
            metres = (path * level.cell for path, level in zip(paths, self.levels, strict=True))
            self.runs = [
                Trace(run.t, {**run.columns, "x": path.real, "y": path.imag}, meta=run.meta, source=run.source)
                for run, path in zip(self.runs, metres, strict=True)
            ]
        unit = f"{mapping.unit / (self._read_as.scale or 1):g} of the file's units to a "
        self.how |= {
            "axes": f"{mapping.turn.after(axes)} ({_pointing(mapping.turn.after(axes))})",
            "origin": f"{settings.origin}, as given" if settings.origin else mapping.origin,
            "scale": unit + ("metre" if mapping.in_metres else "cell") + (f"; a cell is {cell:g} m" if cell else ""),
        }
        return True

    def options(self) -> str:
        """Those that give the mapping which was found, on the most played map."""
        mapping, ground = self._mapping, self._most_played[0]
        cell, (swapped, right, forward) = ground.level.cell, mapping.turn
        zero = complex(mapping.cells(ground, np.array(0j))) * cell
        scale = (1 if mapping.in_metres else cell) / mapping.unit
        turn = (right, int(swapped)), (forward, int(not swapped))
        return as_options(self._read_as, turn, scale, np.array([zero.real, zero.imag]))

    def _cell(self, paths: list[Vectors], sized: set[float]) -> float | None:
        """None if each map keeps its own."""
        mapping, own = self._mapping, {level.cell for level in self.levels}
        if mapping.in_metres:
            return own.pop() if len(own) == 1 else None
        if len(sized) == 1:
            return min(sized)
        if self._settings.scale or _METRES[0] <= mapping.unit <= _METRES[1]:
            return mapping.unit
        return suitable_cell(speeds([(run.t, path) for run, path in zip(self.runs, paths, strict=True)]))

    def find_tilt(self, any_unit: bool) -> None:
        if not (tilted := [pair for pair in zip(self.runs, self.levels, strict=True) if has_tilt(pair[0])]):
            return
        columns = signed_pair(self._read_as.tilt_axes or "tilt_x,tilt_y", "--tilt-axes", "-rot_z,rot_x")
        turn = Turn() if self._settings.tilt_axes else tilt_turn(tilted, self._mapping.turn)
        if turn is None:
            self.warnings.append(
                f"The ball does not follow {listed([name for _, name in columns])}, so the tilt was left out. "
                "--tilt-axes names the columns that roll the ball right and forward."
            )
            self.runs = [with_tilt(run, None) for run in self.runs]
            return
        full = full_tilt([run for run, _ in tilted], columns[0][1], self._settings) if any_unit else 1.0
        self.runs = [with_tilt(run, turn(tilt_of(run)) / full) if has_tilt(run) else run for run in self.runs]
        self.how["tilt"] = turn.after(columns) + (f", where {full:g} is a full tilt" if full != 1 else "")

    def find_physics(self) -> None:
        radius, steepness = crowding([self._mapping.gaps(ground) for ground in self._most_played])
        self.runs = [
            ended(run, ground, level.cell)
            for run, ground, level in zip(self.runs, self._grounds, self.levels, strict=True)
        ]
        game = find_game(list(zip(self.runs, self.levels, strict=True)), radius if steepness > CLEAR_CROWDING else None)
        self.how |= game.how
        self.warnings += game.warnings
        if game.found and (game.found.lag or abs(game.found.lead) > _LEAST_LEAD):
            lead, lag = game.found.lead, game.found.lag
            self.runs = [as_it_acted(run, lead, lag) if has_tilt(run) else run for run in self.runs]
            self.how["tilt's timing"] = (
                f"it acts {1000 * abs(lag - lead):.0f} ms {'after' if lag > lead else 'before'} it is logged, "
                "and is kept as it acts"
            )
        in_game = {level: game.applied(level) for level in set(self.levels)}
        self.levels = [in_game[level] for level in self.levels]

    def find_time_limits(self) -> None:
        """Of maps that state none. If the runs show one limit on all of those, it is the game's."""
        pairs = list(zip(self.runs, self.levels, strict=True))
        untimed = [(run, level) for run, level in pairs if level.time_limit == level.guessed_time]
        limits = time_limits(untimed)
        longest = max((run.seconds for run, _ in untimed), default=0)
        shared = max(limits.values()) if limits and min(limits.values()) > longest - 1 else None
        timed = {level: level.timed(shared or limits.get(level)) for level in set(self.levels)}
        self.levels = [timed[level] for level in self.levels]
        self.runs = [timed_out(run, level.time_limit) for run, level in zip(self.runs, self.levels, strict=True)]
        if shared:
            self.runs = [run.with_meta({**run.meta, TIME_LIMIT: shared}) for run in self.runs]
        if limits:
            seconds = listed([f"{each:g} s" for each in ([shared] if shared else sorted(set(limits.values())))])
            self.how["time limit"] = f"{seconds}, as the runs show on maps that state none"

    def leave_out_the_unusable(self) -> None:
        """One such run, as of a player who quit at once, would stop their whole fit."""
        kept, problems = [], []
        for run, level in zip(self.runs, self.levels, strict=True):
            try:
                check_fits(run, level, "")
                kept.append((run, level))
            except InputError as error:
                problems.append(error)
        if not kept:
            raise problems[0]
        if problems:
            self.warnings.append(
                f"Left out {len(problems)} of {len(self.runs)} runs, which no fit could use. In the first, "
                + problems[0].problem.split(". ")[0].removesuffix(".")
                + "."
            )
        self.runs, self.levels = [run for run, _ in kept], [level for _, level in kept]


def _pointing(axes: str) -> str:
    (right, first), (forward, second) = signed_pair(axes, "--axes", "x,z")
    return f"{first} points {'right' if right > 0 else 'left'} and {second} {'up' if forward > 0 else 'down'} the map"
