"""A player's clone at one of the games: describing it, and opening it to be watched."""

from typing import Any

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone
from bclone.studio.games.folder import GameFolder
from bclone.studio.games.session import Session

_NOT_FITTED = "This clone is not fitted or graded, so it plays with the default settings. Choose 'Clone my play'."


def clone_view(folder: GameFolder, stored: Profile) -> dict[str, Any]:
    """Describe a clone for the game's page."""
    clone = find_clone(stored)
    # An edit after the fit sets the verdict and the findings aside.
    profile = clone.profile or stored
    parameters = []
    if model := clone.described:
        space = model.agent.space
        parameters = [
            {"name": name, "value": profile.params[name], "unit": space[name].unit, "meaning": space[name].meaning}
            for name in profile.free
            if name not in profile.undetermined
        ]
    return {
        "parameters": parameters,
        "undetermined": profile.undetermined,
        "sentences": [*([profile.verdict.text] if profile.verdict else []), *profile.findings],
        "warnings": clone.doubts,
        "outdated": _outdated(folder, profile),
    }


def clone_to_watch(folder: GameFolder, session_type: type[Session]) -> tuple[Clone, list[str]]:
    """Open the clone that the game's page grades, and give what a watcher should know about it."""
    if not (profile := folder.clone()):
        return session_type.clone_before_a_fit(folder), [_NOT_FITTED]
    clone = find_clone(profile)
    outdated = _outdated(folder, profile)
    return clone, [*clone.doubts, outdated] if outdated else clone.doubts


def _outdated(folder: GameFolder, profile: Profile) -> str | None:
    gone, new = folder.changes_since(profile)
    changes = []
    if gone:
        changes.append(f"{gone} of its recordings {'was' if gone == 1 else 'were'} deleted or changed")
    if new:
        changes.append(f"{new} {'recording is' if new == 1 else 'recordings are'} new")
    return f"Since this clone was made, {' and '.join(changes)}." if changes else None
