"""What the colours of a picture stand for: by a legend, or else by the one reading that fits the picture best."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray
from PIL import Image, ImageColor

from bclone.physics.balance.level import FLOOR, GOAL, HOLE, RAMPS, START, WALL, Grid
from bclone.traces.errors import InputError, look_up

KINDS = {"wall": WALL, "floor": FLOOR, "hole": HOLE, "start": START, "goal": GOAL}
KINDS |= {f"ramp {direction}": symbol for direction, symbol in RAMPS.items()}

#: A pixel's label is one of these families of colours, or the symbol that a legend gives it.
CLEAR, WHITE, GREY, BLACK, RED, YELLOW, GREEN, BLUE, PURPLE = range(9)
FAMILIES = ("transparent", "white", "grey or brown", "black", "red", "yellow", "green", "blue", "purple")
PLAIN = (CLEAR, WHITE, GREY, BLACK, WALL, FLOOR)
# What each family may stand for, and how unusual that is.
_ROLES: dict[int, dict[int, int]] = {
    CLEAR: {FLOOR: 0, WALL: 3},
    WHITE: {FLOOR: 0, WALL: 3},
    GREY: {WALL: 0, HOLE: 1, FLOOR: 1},
    BLACK: {WALL: 0, HOLE: 1, FLOOR: 3},
    RED: {HOLE: 0, GOAL: 0, START: 2},
    YELLOW: {GOAL: 0, START: 2},
    GREEN: {START: 0, GOAL: 1},
    BLUE: {GOAL: 0, HOLE: 0, START: 1},
    PURPLE: {},
}
#: Colours that differ by no more than this in any channel are meant to be one.
NEAR = 24

Reading = dict[int, int]


def labels_of(picture: Image.Image, legend: Mapping[str, Any]) -> Grid:
    """For a picture in RGBA."""
    pixels = np.asarray(picture)
    hue, saturation, value = (np.asarray(band) for band in picture.convert("RGB").convert("HSV").split())
    # Hue runs to 255, so these are 20, 70, 170, 260 and 335 degrees.
    families = np.array([RED, YELLOW, GREEN, BLUE, PURPLE, RED], np.uint8)
    labels: Grid = families[np.digitize(np.arange(256), [14, 50, 120, 184, 237])][hue]
    wooden = (labels == YELLOW) & (hue < 32) & ((value < 180) | (saturation < 128))
    plain = wooden | (value < 70) | (saturation.astype(np.uint16) * value < 48 * 255)
    labels[plain] = np.array([BLACK, GREY, WHITE], np.uint8)[np.digitize(np.arange(256), [85, 180])][value[plain]]
    clear, nearest = pixels[..., 3] < 128, np.full(labels.shape, NEAR + 1, np.uint8)
    labels[clear] = CLEAR
    for symbol, colour in _entries(legend):
        if colour is None:
            labels[clear] = symbol
            continue
        gap = np.maximum.reduce(
            [np.abs(np.arange(256) - part).astype(np.uint8)[pixels[..., band]] for band, part in enumerate(colour)]
        )
        nearer = (gap < nearest) & ~clear
        labels[nearer], nearest[nearer] = symbol, gap[nearer]
    return labels


def _entries(legend: Mapping[str, Any]) -> list[tuple[int, tuple[int, int, int] | None]]:
    entries = []
    for kind, given in legend.items():
        symbol = look_up("kind of cell", kind, KINDS)
        for colour in given if isinstance(given, list) else [given]:
            try:
                entries.append((symbol, None if colour == "transparent" else ImageColor.getrgb(str(colour))[:3]))
            except ValueError:
                raise InputError(f'the colour of {kind} must be such as "#ff8000", not {colour!r:.40}.') from None
    if len(entries) > 40:
        raise InputError("a legend has up to 40 colours.")
    return entries


def best_readings(labels: Grid) -> list[Reading]:
    """From labels of cells to symbols. There are several if the picture is ambiguous, and none if it is no level."""
    masks = {label: labels == label for label in np.unique(labels).tolist()}
    roles = [_ROLES.get(label, {label: 0}) for label in masks]
    edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    frame = next((label for label in masks if (edge == label).mean() > 0.75), None)
    patches = {label: count_patches(mask) for label, mask in masks.items()}
    sizes = {label: int(mask.sum()) for label, mask in masks.items()}
    beside = {label: set(labels[scipy.ndimage.binary_dilation(mask) & ~mask].tolist()) for label, mask in masks.items()}

    def oddness(reading: Reading) -> float:
        walls, floors, starts, goals = (
            [label for label in reading if reading[label] == kind] for kind in (WALL, FLOOR, START, GOAL)
        )
        if len(starts) != 1 or len(goals) != 1 or (patches[starts[0]] > 1 and starts != [START]):
            return np.inf
        odd = sum(role[symbol] for role, symbol in zip(roles, reading.values(), strict=True))
        odd += 2 * (patches[goals[0]] > 1) + 3 * (sizes[starts[0]] > sizes[goals[0]])
        odd += 3 * len(walls[1:]) + 2 * len(floors[1:])
        odd += 9 * sum(all(reading[label] in (WALL, HOLE) for label in beside[end]) for end in starts + goals)
        # A light frame is as likely a wall around a dark floor as it is the edge of an open board.
        return odd + 6 * (frame in floors) + (frame is not None and reading[frame] == HOLE)

    readings = [dict(zip(masks, symbols, strict=True)) for symbols in product(*roles)]
    scores = list(map(oddness, readings))
    least = min(scores, default=np.inf)
    return [reading for reading, score in zip(readings, scores, strict=True) if score == least < np.inf]


def is_obvious(reading: Reading, labels: Grid) -> bool:
    usual = {WHITE: FLOOR, BLACK: WALL, GREEN: START, YELLOW: GOAL, RED: HOLE}
    usual |= {} if WHITE in reading else {CLEAR: FLOOR}
    usual |= {RED: GOAL} if reading.get(RED) == GOAL and count_patches(labels == RED) == 1 else {}
    return all(usual.get(label, label) == symbol for label, symbol in reading.items())


def count_patches(mask: NDArray[np.bool_]) -> int:
    return int(scipy.ndimage.label(mask)[1])
