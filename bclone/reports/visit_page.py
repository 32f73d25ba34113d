"""The report of one visit."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean
from typing import Any, NamedTuple

from bclone.clinic.conditions import DEVICE_NAMES
from bclone.clinic.measures import measures_of
from bclone.clinic.predictions import compare_with_predictions
from bclone.clinic.visit import Visit
from bclone.domains.balance.domain import Balance
from bclone.domains.balance.recordings import has_tilt
from bclone.evaluation import prepare
from bclone.fitting.fit import replay_all
from bclone.players import find_player
from bclone.profile import Profile
from bclone.reports.charts import lean_figure
from bclone.reports.pages import DRAWING, picture, render
from bclone.reports.sentences import quality_sentences, style_sentences
from bclone.traces.reading.board_log import COP
from bclone.traces.sway import sway
from bclone.traces.trace import Trace

_MOST_RUNS_DRAWN = 24
_SHORTEST_SWAY_SECONDS = 2.0
_DESCRIBES = {"tremor_hz": "tremor", "leaning_angle": "use_walls"}
_SWAY = {
    "mean_velocity_mm_s": ("Mean velocity", "mm/s"),
    "ellipse_area_mm2": ("Area of the 95% ellipse", "mm²"),
    "rms_x_mm": ("RMS, sideways", "mm"),
    "rms_y_mm": ("RMS, forward and back", "mm"),
}


class Subject(NamedTuple):
    code: str | None
    simulated: bool


def visit_page(subject: Subject, visit: Visit, runs: Sequence[Trace]) -> str:
    """`runs` are those that count; none if they could not be found."""
    clone, record = visit.clone, visit.record
    domain = find_player(clone).domain if clone else Balance()
    recordings = prepare(domain, runs, None)
    drawn, tilted = recordings[-_MOST_RUNS_DRAWN:], [run for run in recordings if has_tilt(run)]
    clones = replay_all(find_player(clone), drawn, 0, domain.engines[-1]) if clone else []
    with DRAWING:
        paths = picture(domain.draw(drawn, clones)) if clones else None
        lean = picture(lean_figure(record, tilted)) if tilted or record.reach_mm else None
    on_a_board = isinstance(domain, Balance)
    return render(
        "visit",
        subject=subject,
        record=record,
        device=DEVICE_NAMES[record.conditions.device],
        clone=clone,
        on_a_board=on_a_board,
        style=style_sentences(visit, [domain.won(run) for run in recordings] if on_a_board else []),
        quality=quality_sentences(clone),
        values=measures_of(visit),
        compared=compare_with_predictions((run.meta, run.seconds) for run in runs),
        paths=paths,
        lean=lean,
        paused=sum("paused_at" in run.meta for run in runs),
        sway=_sway_rows(visit, runs),
        parameters=_parameter_rows(clone) if clone else [],
        doubts=_doubts(clone) if clone else {},
    )


def _sway_rows(visit: Visit, runs: Sequence[Trace]) -> list[tuple[str, str, float | None, float | None]]:
    playing = [sway(run) for run in runs if COP[0] in run.columns and run.seconds >= _SHORTEST_SWAY_SECONDS]
    return [
        (*words, visit.record.standing.get(key), mean(each[key] or 0.0 for each in playing) if playing else None)
        for key, words in _SWAY.items()
        if playing or visit.record.standing
    ]


def _unsettled(clone: Profile) -> list[str]:
    """Also those that only describe something which the fit did not find."""
    absent = {name for name in clone.free if name in clone.undetermined or clone.intervals.get(name, (1, 1))[0] < 0.01}
    moot = [name for name, described in _DESCRIBES.items() if name in clone.free and described in absent]
    return list(dict.fromkeys([*clone.undetermined, *moot]))


def _parameter_rows(clone: Profile) -> list[dict[str, Any]]:
    player, rows = find_player(clone), []
    for name in clone.free:
        if name in player.agent.space and name not in _unsettled(clone):
            entry = player.agent.space[name]
            interval = clone.intervals.get(name) if entry.kind in ("real", "integer") else None
            bar = interval and [100 * (each - entry.low) / (entry.high - entry.low) for each in interval]
            rows.append({"name": name, "entry": entry, "value": player.params[name], "interval": interval, "bar": bar})
    return rows


def _doubts(clone: Profile) -> dict[str, list[tuple[str, str]]]:
    """Under each piece of advice, the parameters' names and meanings."""
    agent, by_advice = find_player(clone).agent, defaultdict(list)
    for name in _unsettled(clone):
        advice = clone.doubts[name].advice if name in clone.doubts else agent.advice.get(name, "record more runs")
        by_advice[advice[:1].upper() + advice[1:]].append(
            (name, agent.space[name].meaning if name in agent.space else "")
        )
    return by_advice
