"""The report of one visit on the board."""

from collections.abc import Sequence
from statistics import mean

from bclone.clinic.measures.conditions import DEVICE_NAMES
from bclone.clinic.measures.dose import Dose
from bclone.clinic.measures.predictions import compare_with_predictions
from bclone.clinic.records.visit import Visit
from bclone.clinic.reports.advice import advise
from bclone.clinic.reports.charts import lean_figure
from bclone.clinic.reports.clone_page import about_the_clone
from bclone.clinic.reports.next_step import change_sentence, clinical_note, measured_sentences, sway_note
from bclone.clinic.reports.sentences import quality_sentences, style_sentences
from bclone.clinic.reports.visit_measures import measures_of
from bclone.core.clones.resolving import find_clone
from bclone.core.display.pages import DRAWING, Subject, picture, render
from bclone.games.balance.domain import Balance
from bclone.games.balance.sides import is_measuring, measure_sides
from bclone.physics.balance.recordings import has_tilt
from bclone.traces.posturography.board_log import COP
from bclone.traces.posturography.sway import sway
from bclone.traces.trace import Trace

_SHORTEST_SWAY_SECONDS = 2.0
_SWAY = {
    "mean_velocity_mm_s": ("Mean velocity", "mm/s"),
    "ellipse_area_mm2": ("Area of the 95% ellipse", "mm²"),
    "rms_x_mm": ("RMS, sideways", "mm"),
    "rms_y_mm": ("RMS, forward and back", "mm"),
}


def visit_page(
    subject: Subject, visit: Visit, runs: Sequence[Trace], earlier: Sequence[Visit] = (), dose: Dose | None = None
) -> str:
    """The page of a visit. `runs` are the prepared ones that count; none if they could not be found."""
    if visit.imported and not (runs or dose or visit.clone or visit.record.assessed):
        note = sway_note(subject, visit)
        return render(
            __package__, "sway_visit", subject=subject, record=visit.record, imported=visit.imported, note=note
        )
    if visit.sides is None:
        visit = visit._replace(sides=measure_sides(runs))
    measured, advice = measured_sentences(visit), advise(visit)
    changed = change_sentence(visit, earlier)
    clone, record, domain = find_clone(visit.clone) if visit.clone else None, visit.record, Balance()
    tilted = [run for run in runs if has_tilt(run)]
    with DRAWING:
        lean = picture(lean_figure(record, tilted)) if tilted or record.reach_mm else None
    return render(
        __package__,
        "visit",
        subject=subject,
        record=record,
        device=DEVICE_NAMES[record.conditions.device],
        style=style_sentences(visit, [domain.won(run) if domain.finished(run) else None for run in runs]),
        measured=measured,
        changed=changed,
        advice=advice,
        dose=dose,
        training_scale=visit.training_scale_mm,
        at_full_tilt=visit.sides.at_full_tilt if visit.sides else [],
        note=clinical_note(subject, visit, measured, changed, advice, dose),
        quality=quality_sentences(clone.profile if clone else None),
        values=measures_of(visit),
        compared=compare_with_predictions((run.meta, run.seconds) for run in runs),
        lean=lean,
        paused=sum("paused_at" in run.meta for run in runs),
        sway=_sway_rows(visit, runs),
        imported=visit.imported,
        **(
            about_the_clone(clone, [run for run in runs if not is_measuring(run)] or runs)
            if clone
            else {"clone": None, "poor": False, "notes": ()}
        ),
    )


def _sway_rows(visit: Visit, runs: Sequence[Trace]) -> list[tuple[str, str, float | None, float | None]]:
    playing = [sway(run) for run in runs if COP[0] in run.columns and run.seconds >= _SHORTEST_SWAY_SECONDS]
    return [
        (*words, visit.record.standing.get(key), mean(each[key] or 0.0 for each in playing) if playing else None)
        for key, words in _SWAY.items()
        if playing or visit.record.standing
    ]
