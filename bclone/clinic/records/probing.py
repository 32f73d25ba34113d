"""A visit's probes. Their whole state is its runs that count, so they survive a restart and follow each correction."""

from contextlib import suppress

from bclone.board.probe import Probe, probe
from bclone.board.sketch import runs_so_far
from bclone.clinic.measures.predictions import predicted_meta
from bclone.clinic.records.visit_folder import VisitFolder, glance, read_run


def next_probe(visit: VisitFolder, seed: int) -> Probe:
    return probe(runs_so_far([read_run(file) for file in visit.files("runs") if not glance(file).problem]), seed=seed)


def probe_meta(chosen: Probe) -> dict[str, str]:
    """What a run on it notes."""
    return predicted_meta(chosen.win_rate) | {"doubt": f"{chosen.doubt:.3f}"}


def doubts_so_far(visit: VisitFolder) -> list[float]:
    """The doubt before each probe that counts."""
    doubts = []
    for file in visit.files("runs"):
        with suppress(KeyError, ValueError):
            doubts.append(float(glance(file).meta["doubt"]))
    return doubts
