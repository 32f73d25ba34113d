"""The energy score (Gneiting and Raftery 2007)."""

from bclone.physics.compiler.compiled import inlined


@inlined
def energy(to_recording: float, between_plays: float, plays: int) -> float:
    """From the summed distances of the plays to the recording, and of each pair of plays to each other.

    The first mean alone is smallest for a player with no noise. Taking off half the second rewards the
    right spread.
    """
    return to_recording / plays - between_plays / (plays * max(plays - 1, 1))
