"""What a watcher would notice about an episode, whatever the environment."""

from collections.abc import Sequence

import numpy as np

from bclone.core.contract.statistic import Statistic
from bclone.traces.trace import Floats

# Each further check makes all the others more lenient.
_MOST_OBSERVATIONS = 3
_TINY = 1e-9
LOSSES = Statistic("losses", "Episodes lost", "share", "loses less often", "loses more often", 0.08, 0.05)


def statistics_for(
    observations: Floats, actions: Floats | None, returns: Sequence[float], discrete: bool, names: Sequence[str]
) -> list[Statistic]:
    """An environment has no known scale, so the tolerances follow from the recorded rows."""
    return_size = float(np.mean(np.abs(returns))) if returns else 0.0
    found = [
        Statistic("length", "Length of an episode", "steps", "ends sooner", "lasts longer", 1.0, 0.15),
        Statistic("return", "Return", "", "earns less", "earns more", return_size / 20 or 1.0, 0.1),
        *_of_actions(actions, discrete),
    ]
    for index, spread in enumerate(observations[:, :_MOST_OBSERVATIONS].std(axis=0).tolist()):
        name, label, size = f"observation_{index}", names[index].replace("_", " "), spread + _TINY
        found += [
            Statistic(
                f"{name}_mean", f"Mean of {label}", "", f"keeps {label} lower", f"keeps {label} higher", size / 4
            ),
            Statistic(
                f"{name}_spread",
                f"Spread of {label}",
                "",
                f"varies less in {label}",
                f"varies more in {label}",
                size / 20,
                0.15,
            ),
        ]
    return found


def _of_actions(actions: Floats | None, discrete: bool) -> list[Statistic]:
    if discrete:
        return [
            Statistic(
                "action_changes",
                "Steps with a new action",
                "share",
                "changes action less often",
                "changes action more often",
                0.02,
                0.1,
            ),
            Statistic(
                "first_action",
                "Steps with the first action",
                "share",
                "takes the first action less",
                "takes the first action more",
                0.05,
                0.05,
            ),
        ]
    size = _TINY + (1.0 if actions is None else float(np.abs(actions).mean()))
    return [
        Statistic(
            "action_changes",
            "Change of the action a step",
            "",
            "acts more smoothly",
            "acts more jerkily",
            size / 100,
            0.15,
        ),
        Statistic("action_size", "Size of the action", "", "acts more gently", "acts more strongly", size / 20, 0.1),
    ]


def measure(observations: Floats, actions: Floats | None, total_reward: float, discrete: bool) -> Floats:
    """In the order of `statistics_for`. `actions` has one row for each step that was taken."""
    changes = size = np.nan
    if actions is not None and len(actions) > 1:
        moves = np.abs(np.diff(actions, axis=0))
        changes, size = (
            (moves.any(axis=1).mean(), actions[:, 0].mean()) if discrete else (moves.mean(), np.abs(actions).mean())
        )
    shown = observations[:, :_MOST_OBSERVATIONS]
    moments = np.column_stack([shown.mean(axis=0), shown.std(axis=0)]).ravel()
    return np.array([len(observations) - 1, total_reward, changes, size, *moments])
