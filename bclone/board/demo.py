"""The whole loop in one go: a hidden player, its recordings, a clone, and the two on a new level."""

from pathlib import Path
from typing import NamedTuple

from bclone.board.teachers import PUBLISHED_GROUPS, winning_teacher
from bclone.controllers.balance.cascade import AGENT
from bclone.controllers.parameters import Params
from bclone.core.clones.profile import Profile
from bclone.core.play.evaluation import compare
from bclone.core.play.simulation import simulate
from bclone.core.recordings.door import open_recordings
from bclone.core.seeds import stream
from bclone.core.threads import OnProgress
from bclone.games.balance.animation import side_by_side
from bclone.inference.fit import fit
from bclone.inference.outputs import FitOutputs, check_profile_path
from bclone.inference.planning.settings import Settings
from bclone.traces.files import write_whole
from bclone.traces.storage import save

RECORDED_LEVELS, UNSEEN_LEVEL = ("maze-2", "maze-6", "maze-8"), "maze-5"


class Demo(NamedTuple):
    hidden: Params
    profile: Profile
    unseen_error: float
    animation: Path
    files: list[Path]


def run_demo(out: Path, seed: int, on_progress: OnProgress) -> Demo:
    check_profile_path(out / "clone.json")
    free = AGENT.space.select(PUBLISHED_GROUPS)
    on_progress("recording a hidden player", 0)
    hidden = winning_teacher(AGENT, free, [*RECORDED_LEVELS, UNSEEN_LEVEL], stream(seed, "hidden player"))
    recordings = [simulate(level, AGENT.name, hidden, engine="pymunk")[0] for level in RECORDED_LEVELS]
    profile = fit(
        recordings, agent=AGENT.name, free=free, settings=Settings(certainty=False), seed=seed, on_progress=on_progress
    )
    on_progress("drawing", 1)
    (teacher,) = simulate(UNSEEN_LEVEL, AGENT.name, hidden, engine="pymunk")
    (clone,) = simulate(UNSEEN_LEVEL, profile, engine="pymunk")
    animation = out / "side-by-side.gif"
    titles = "Hidden player (simulated)", "Its clone, new to this level"
    write_whole(animation, side_by_side(dict(zip(titles, (teacher, clone), strict=True))))
    files = [
        animation,
        *FitOutputs(open_recordings(recordings), seed).save(profile, out / "clone.json"),
        *save(recordings, out / "runs"),
    ]
    return Demo(hidden, profile, compare(teacher, clone), animation, files)
