"""Draw a simulated player, record their visit, and learn how often they truly win."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bclone.experiments.bench import families, kept_out
from bclone.experiments.bench.playing import play
from bclone.experiments.bench.sensor import Sensor, draw_sensor
from bclone.experiments.bench.traits import USUAL_RANGES, Traits
from bclone.experiments.bench.ways import ways_of
from bclone.physics.balance.board import WON, Run
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.recordings import trace_of
from bclone.physics.compiler.rng import branch
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.errors import unknown
from bclone.traces.trace import Trace

DEVELOPMENT: tuple[str, ...] = tuple(families.FAMILIES)
#: For one test at the very end. A model that was tuned on them has no strangers left.
KEPT_OUT: tuple[str, ...] = tuple(kept_out.FAMILIES)

#: The traits of style were developed on the first six families alone, so for them the other three are strangers.
STYLE_DEVELOPMENT, STYLE_KEPT_OUT = DEVELOPMENT[:6], DEVELOPMENT[6:]

_FAMILIES = families.FAMILIES | kept_out.FAMILIES
#: Learning and tiring are complete by this run of a visit, so the truth does not depend on the visit's length.
_SETTLED_RUN = 5
#: From very skilled to barely able, as factors for `unsteadier`.
_STEADIEST, _UNSTEADIEST = 0.5, 1.9
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class SimulatedPlayer:
    family: str
    #: As they are at the end of a visit.
    traits: Traits
    habit: int
    #: How far the player goes out of the way to avoid holes.
    wariness: float
    learning: float
    tiring: float
    sensor: Sensor

    def visit(self, levels: Sequence[str | Level], seed: int) -> list[Trace]:
        """One recorded run on each level, in order. A short visit changes the player as much as a long one."""
        rng, settled = np.random.default_rng(seed), min(len(levels) - 1, _SETTLED_RUN)
        traces = []
        for number, level in enumerate(map(load_level, levels)):
            traits = self._traits_at(number / settled if number < settled else 1.0)
            played = self._play(traits, level, int(rng.integers(2**63)))
            traces.append(self.sensor.record(trace_of(played, level), rng))
        return traces

    def win_rate(self, level: str | Level, runs: int, seed: int) -> float:
        """The share of runs won, from 0 to 1, as the player is at the end of a visit."""
        return float(np.mean(self.endings(level, runs, seed)[0] == WON))

    def endings(self, level: str | Level, runs: int, seed: int) -> tuple[NDArray[np.int64], Vectors]:
        """Each run's outcome and last position."""
        loaded = load_level(level)
        played = (self._play(self.traits, loaded, branch(seed, each)) for each in range(runs))
        outcomes, ends = zip(*((run.outcome, run.positions[-1]) for run in played), strict=True)
        return np.array(outcomes), np.array(ends)

    def unsteadier(self, factor: float) -> "SimulatedPlayer":
        """The same player with this much more noise in body and eye, and a little later too. Below 1 is better."""
        traits = self.traits
        changed = traits._replace(
            noise=factor * traits.noise,
            signal_noise=factor * traits.signal_noise,
            blur=factor * traits.blur,
            delay=factor**0.3 * traits.delay,
        )
        return replace(self, traits=changed)

    def _play(self, traits: Traits, level: Level, seed: int) -> Run:
        return play(traits, ways_of(level, self.habit, self.wariness), level, seed)

    def _traits_at(self, progress: float) -> Traits:
        """Practice pays off exponentially (Heathcote, Brown and Mewhort 2000), and tiredness grows steadily."""
        unpractised = self.learning * (math.exp(-3 * progress) - math.exp(-3)) / (1 - math.exp(-3))
        tired = (1 + self.tiring * progress) / (1 + self.tiring)
        return self.traits._replace(
            noise=self.traits.noise * (1 + unpractised) * tired,
            signal_noise=self.traits.signal_noise * (1 + unpractised) * tired,
            pace=self.traits.pace / ((1 + 0.3 * unpractised) * tired**0.3),
        )


def draw_player(family: str, seed: int, index: int) -> SimulatedPlayer:
    if family not in _FAMILIES:
        raise unknown("family", family, _FAMILIES)
    kind, rng = _FAMILIES[family], np.random.default_rng([seed, zlib.crc32(family.encode()), index])
    habit, body, colour = (int(rng.choice(choices)) for choices in (kind.habits, kind.bodies, kind.colours))
    drawn = {name: rng.uniform(low, high) for name, (low, high) in {**USUAL_RANGES, **kind.ranges}.items()}
    return SimulatedPlayer(
        family,
        Traits(kind.law, body, colour, **drawn),
        habit,
        wariness=rng.uniform(5, 12),
        learning=rng.uniform(*kind.learning),
        tiring=rng.uniform(*kind.tiring),
        sensor=draw_sensor(rng),
    )


def draw_any_ability(family: str, seed: int, index: int) -> SimulatedPlayer:
    """Any few indices in a row spread over the whole range of ability."""
    first = np.random.default_rng([seed, zlib.crc32(family.encode())]).random()
    place = (first + _GOLDEN_RATIO * index) % 1
    return draw_player(family, seed, index).unsteadier(_STEADIEST * (_UNSTEADIEST / _STEADIEST) ** place)
