"""A clone in a moment, for choosing the next level while the player waits."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bclone.core.clones.clone import Clone, Draw
from bclone.core.contract.registry import get_domain
from bclone.core.recordings.door import Recordings, open_recordings
from bclone.core.seeds import stream
from bclone.games.balance.domain import Balance
from bclone.inference.following import follow
from bclone.inference.planning.usual_plan import plan_for
from bclone.traces.errors import InputError
from bclone.traces.folders import SUFFIXES
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace

_MOST_REGRESSED = 12


def runs_so_far(traces: Traces, warn: bool = True, domain: str | None = Balance.name) -> Recordings:
    """Open the runs of a visit that is under way. Before its first run, its folder holds none."""
    given = [traces] if isinstance(traces, Trace | str | Path) else traces
    filled = [each for each in given if isinstance(each, Trace) or not Path(each).is_dir() or _holds_runs(Path(each))]
    return open_recordings(filled, domain, warn=warn) if filled else Recordings(get_domain(Balance.name), [], [], [])


def _holds_runs(folder: Path) -> bool:
    return any(each.is_dir() or each.suffix.lower() in SUFFIXES for each in folder.iterdir())


def sketch_of(runs: Sequence[Trace], seed: int) -> Clone:
    """`flexible` on the latest of some prepared runs, or where they are too short for it, the default `human`."""
    game = get_domain(Balance.name)
    human, flexible = game.agents["human"], game.agents["flexible"]
    start = Draw(game, human, human.space.defaults)
    with suppress(InputError):
        estimate = plan_for(game, flexible, runs[-_MOST_REGRESSED:]).estimate
        assert estimate
        start = Draw(game, flexible, flexible.space.defaults | estimate(0, stream(seed, "sketch"))[0])
    return follow(Clone.of(start), runs, seed, in_a_visit=True)
