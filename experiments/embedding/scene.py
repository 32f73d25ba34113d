"""Let an embedded clone play a headless Godot scene, and keep what our logger writes."""

import json
from pathlib import Path
from typing import NamedTuple

import bclone
from bclone.core.clones.resolving import AgentLike
from bclone.experiments.embedding import tools
from bclone.physics.balance.level import Level


class Game(NamedTuple):
    """The scene's settings, none of which bclone is told."""

    rate: int = 60
    #: In degrees.
    max_tilt: float = 18.0
    #: Godot's own, for rolling and for spinning.
    damp: float = 0.75
    bounce: float = 0.45
    wall_friction: float = 0.2


def play_in_godot(agent: AgentLike, level: Level, game: Game, runs: int, seed: int, folder: Path) -> list[Path]:
    """`level` is the one that the clone is embedded with. The scene takes only its shapes."""
    bclone.embed(agent, level, language=tools.godot_language(), out=folder)
    bclone.export_level(level, folder / "level.json")
    (folder / "game.json").write_text(json.dumps({**game._asdict(), "runs": runs, "seed": seed}), encoding="utf-8")
    tools.run_godot(folder, "board_scene.gd", game.rate)
    return sorted((folder / "runs").iterdir())
