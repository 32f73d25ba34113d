"""Somebody else's tilt maze, with simulated players. It imports nothing of bclone, and bclone knows nothing of it.

`python -m bclone.experiments.telemetry.stand_in FOLDER` writes what its designer would have.
"""
