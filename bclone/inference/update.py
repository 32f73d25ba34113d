"""Bring a profile up to date with later runs, in a fraction of a fit's time."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone, warn_of
from bclone.core.clones.seen import notes_on, seen_by
from bclone.core.contract.parts.reading import joined_experience
from bclone.core.recordings.door import Recordings, open_recordings
from bclone.inference.following import follow
from bclone.inference.summary.profile import stored_model
from bclone.traces.errors import InputError
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace, is_simulated


def update(profile: Profile | str | Path, traces: Traces | Recordings, *, seed: int = 0) -> Profile:
    """Let a clone learn from later runs, so that it plays as the player does now.

    The latest runs count most, and those that the profile has seen are passed over. Its parameters, traits and grade
    remain those of its fit.

    Args:
        traces: Oldest first.
    """
    clone = find_clone(profile)
    if not (clone.profile and clone.profile.fit):
        raise InputError("only a profile from a fit can be brought up to date. Fit these runs instead.")
    if any(clone.profile.params.get(name, value) != value for name, value in clone.profile.fit.params.items()):
        raise InputError("this profile was edited after its fit, so it plays the edited values and cannot learn.")
    warn_of(clone.notes)
    recordings, earlier = open_recordings(traces, clone.domain), clone.profile
    _check_whose(earlier, recordings)
    if not (later := later_runs(clone, recordings)):
        return earlier
    runs = [run for _, run in later]
    clone = follow(clone, runs, seed)
    first, *others = map(stored_model, clone.components)
    notes = notes_on(replace(recordings, given=[given for given, _ in later], prepared=runs))
    return earlier.model_copy(
        update={
            "experience": joined_experience(earlier.experience, clone.domain.circumstances(runs, runs).experience),
            "outcomes": list(clone.outcomes),
            "correction": clone.correction,
            "calibrated": clone.calibrated,
            "draws": first.draws,
            "draw_weights": first.draw_weights,
            "other_models": others,
            "fit": earlier.fit and earlier.fit.model_copy(update={"traces": [*earlier.fit.traces, *notes]}),
        }
    )


def later_runs(clone: Clone, recordings: Recordings) -> Sequence[tuple[Trace, Trace]]:
    """The runs that a clone has not seen, as given and as prepared, without tests of the player."""
    runs = zip(recordings.given, recordings.prepared, seen_by(clone, recordings), strict=True)
    return [(given, run) for given, run, seen in runs if not seen and not recordings.is_measuring(run)]


def _check_whose(profile: Profile, recordings: Recordings) -> None:
    if serious := next((each.text for each in recordings.concerns if each.serious), None):
        raise InputError(f"these runs would mislead the clone, so it is left as it is. {serious}")
    if not profile.simulated and any(map(is_simulated, recordings.given)):
        raise InputError("this is a person's clone, and some of these runs are simulated.")
    others = {run.meta.get("player") for run in recordings.given if not is_simulated(run)} - {None, "", profile.player}
    if profile.player and not profile.simulated and others:
        raise InputError(f"this is the clone of {profile.player}, and the runs are another player's.")
