"""The families that models may be developed against. Their ranges were set by their own play, never by a fit."""

from bclone.experiments.bench.laws import (
    ACCUMULATION,
    GAP_CLOSING,
    INTERMITTENT,
    KEYS,
    OPTIMAL,
    PLANNER,
    RELAY,
    STEERING,
    SUBMOVEMENTS,
)
from bclone.experiments.bench.traits import FIRST_ORDER, PINK, RATE_LIMITED, SLOW, SPRINGY, WHITE, Family
from bclone.experiments.bench.ways import ALONG_WALLS, ONE_AXIS, SMOOTH

FAMILIES = {
    "optimal": Family(
        OPTIMAL,
        (SMOOTH,),
        (FIRST_ORDER, SPRINGY),
        (WHITE, PINK),
        {"period": (0.1, 0.16), "gain": (2.0, 3.2), "noise": (0.03, 0.05), "signal_noise": (0.25, 0.4)},
    ),
    "intermittent": Family(
        INTERMITTENT,
        (SMOOTH, ALONG_WALLS),
        (FIRST_ORDER, SPRINGY, RATE_LIMITED),
        (SLOW, PINK),
        {"period": (0.35, 0.55), "threshold": (0.25, 0.45), "noise": (0.1, 0.14)},
        tiring=(0.2, 0.5),
    ),
    "planner": Family(
        PLANNER,
        (SMOOTH, ALONG_WALLS),
        (FIRST_ORDER, SPRINGY),
        (WHITE, SLOW),
        {"period": (0.2, 0.35), "gain": (0.2, 0.3), "threshold": (0.6, 0.9)},
    ),
    "keys": Family(
        KEYS,
        (ONE_AXIS,),
        (RATE_LIMITED, FIRST_ORDER),
        (WHITE, SLOW),
        {
            "period": (0.16, 0.26),
            "gain": (0.5, 0.9),
            "threshold": (0.4, 0.6),
            "noise": (0.02, 0.05),
            "signal_noise": (0.1, 0.25),
        },
    ),
    "submovements": Family(
        SUBMOVEMENTS,
        (SMOOTH, ONE_AXIS),
        (FIRST_ORDER, SPRINGY),
        (SLOW, PINK),
        {"period": (0.35, 0.5), "gain": (2.2, 2.8), "noise": (0.06, 0.1)},
        learning=(0.3, 0.7),
    ),
    "steering": Family(
        STEERING,
        (SMOOTH, ALONG_WALLS),
        (FIRST_ORDER, RATE_LIMITED),
        (WHITE, SLOW, PINK),
        {"period": (0.7, 0.95), "gain": (8.0, 12.0), "threshold": (0.5, 1.5), "freezing": (0.2, 0.6)},
    ),
    "heron": Family(
        GAP_CLOSING,
        (SMOOTH, ONE_AXIS),
        (FIRST_ORDER, SPRINGY),
        (SLOW, PINK),
        {"period": (0.9, 1.3), "gain": (0.4, 0.6), "threshold": (0.35, 0.55), "noise": (0.07, 0.1)},
        learning=(0.0, 0.4),
    ),
    "otter": Family(
        RELAY,
        (SMOOTH, ALONG_WALLS),
        (FIRST_ORDER, RATE_LIMITED),
        (WHITE, PINK),
        {"period": (0.2, 0.3), "gain": (1.2, 2.0), "threshold": (0.1, 0.25), "noise": (0.1, 0.14)},
        tiring=(0.0, 0.4),
    ),
    "marten": Family(
        ACCUMULATION,
        (SMOOTH, ALONG_WALLS, ONE_AXIS),
        (SPRINGY, RATE_LIMITED),
        (WHITE, SLOW, PINK),
        {"period": (0.6, 0.9), "gain": (0.15, 0.25), "threshold": (0.03, 0.06), "freezing": (0.0, 0.3)},
    ),
}
