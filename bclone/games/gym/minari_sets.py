"""Episodes from a Minari data set on this machine. Nothing is downloaded, and its environment is never made from it."""

from pathlib import Path
from typing import Any

from bclone.games.gym.environment import Environment
from bclone.games.gym.tables.episodes import RawEpisode
from bclone.traces.errors import InputError, optional_module
from bclone.traces.files import read_bytes

PREFIX = "minari:"


def minari_set(source: Any) -> Any:
    """A `MinariDataset` from itself, its folder, or `minari:ID`. None for anything else."""
    if hasattr(source, "iterate_episodes"):
        return source
    if str(source).startswith(PREFIX):
        try:
            return optional_module("minari", "minari").load_dataset(Path(source).as_posix().removeprefix(PREFIX))
        except (OSError, ValueError) as error:
            raise InputError(f"Minari cannot open it: {error}", source) from None
    if not isinstance(source, str | Path):
        raise InputError(f"episodes come from a file, a DataFrame or a Minari data set, not a {type(source).__name__}.")
    folders = (each for each in (Path(source) / "data", Path(source)) if (each / "metadata.json").is_file())
    folder = next((each for each in folders if b'"minari_version"' in read_bytes(each / "metadata.json")), None)
    if folder is None:
        return None
    minari = optional_module("minari", "minari")
    try:
        return minari.MinariDataset(folder)
    except (AssertionError, ImportError, KeyError, OSError, TypeError, ValueError) as error:
        raise InputError(f"this Minari data set cannot be read: {error}", source) from None


def read_minari(dataset: Any, game: Environment) -> list[RawEpisode]:
    if (dataset.observation_space.shape, dataset.action_space) != (game.observation_space.shape, game.action_space):
        raise InputError(
            f"this data set has the observations {dataset.observation_space} and the actions {dataset.action_space}, "
            "so it is of another game."
        )
    details = dataset.storage.get_episode_metadata(dataset.episode_indices)
    return [
        RawEpisode(_steps(each.observations), each.actions, each.rewards, own.get("seed"), {"episode": str(each.id)})
        for each, own in zip(dataset.iterate_episodes(), details, strict=True)
    ]


def _steps(values: Any) -> Any:
    """Minari keeps a tuple or a dictionary of columns, where an environment gives one of them a step."""
    if isinstance(values, dict):
        return [dict(zip(values, step, strict=True)) for step in zip(*map(_steps, values.values()), strict=True)]
    return list(zip(*map(_steps, values), strict=True)) if isinstance(values, tuple) else values
