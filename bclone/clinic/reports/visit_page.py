"""The report of one visit on the board."""

from collections.abc import Mapping, Sequence
from statistics import mean

from bclone.clinic.measures.conditions import DEVICE_NAMES, scale_text
from bclone.clinic.measures.dose import Dose
from bclone.clinic.measures.limits_of_stability import TARGETS
from bclone.clinic.measures.predictions import compare_with_predictions
from bclone.clinic.measures.tallies import kind_of
from bclone.clinic.progress.visit_measures import STAND_CONDITIONS
from bclone.clinic.records.visit import Visit
from bclone.clinic.reports.advice import advise
from bclone.clinic.reports.charts import lean_figure
from bclone.clinic.reports.clone_page import about_the_clone
from bclone.clinic.reports.notes import change_sentences, clinical_note, side_sentences, standing_sentences, sway_note
from bclone.clinic.reports.portrait import portrait_for
from bclone.clinic.reports.sentences import quality_sentences, style_sentences
from bclone.clinic.reports.training_words import delivery_sentences, weight_sentences
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.registry import get_domain
from bclone.core.display.figures import MOST_PANELS
from bclone.core.display.pages import DRAWING, Subject, picture, render
from bclone.games.balance.directions import SIDES
from bclone.games.balance.domain import Balance
from bclone.games.balance.leans import leans_used
from bclone.games.balance.sides import is_measuring, measure_sides
from bclone.physics.balance.recordings import has_tilt, level_of
from bclone.traces.posturography.board_log import COP
from bclone.traces.posturography.sway import sway
from bclone.traces.trace import Trace

_SHORTEST_SWAY_SECONDS = 2.0
#: Of runs on more levels than a picture can hold, as probes are.
_DRAWN_OF_MANY = 6
_SWAY_MEASURES = ("mean_velocity_mm_s", "ellipse_area_mm2", "rms_x_mm", "rms_y_mm")


def visit_page(
    subject: Subject,
    visit: Visit,
    runs: Sequence[Trace],
    earlier: Sequence[Visit] = (),
    dose: Dose | None = None,
    current: Clone | None = None,
) -> str:
    """The page of a visit. `runs` are the prepared ones that count; none if they could not be found."""
    record, changes = visit.record, change_sentences(visit, earlier)
    shared = {"subject": subject, "record": record, "imported": visit.imported}
    if visit.imported and not (runs or dose or visit.clone or record.assessed):
        return render(__package__, "sway_visit", note=sway_note(subject, visit, changes), **shared)
    if visit.sides is None:
        visit = visit._replace(sides=measure_sides(runs))
    used, advice, domain = leans_used(runs), advise(visit, current, dose), get_domain(Balance.name)
    measured = [*side_sentences(visit, used), *standing_sentences(record)]
    clone = find_clone(visit.clone) if visit.clone else None
    tilted = [run for run in runs if has_tilt(run)]
    outcomes = [domain.won(run) if domain.finished(run) else None for run in runs]
    ordinary = [run for run in runs if not is_measuring(run)] or runs
    drawn = ordinary[-_DRAWN_OF_MANY:] if len(set(map(level_of, ordinary))) > MOST_PANELS else ordinary
    with DRAWING:
        lean = picture(lean_figure(record, tilted)) if tilted or len(record.reach_mm) == len(SIDES) else None
    return render(
        __package__,
        "visit",
        device=DEVICE_NAMES[record.conditions.device],
        style=style_sentences(visit, outcomes, sum(kind_of(run.meta) == "probe" for run in runs)),
        measured=measured,
        portrait=portrait_for(domain, runs, clone.profile if clone else None),
        changes=changes,
        advice=advice,
        dose=dose,
        delivered=delivery_sentences(dose.deliveries if dose else ()),
        weight=list(weight_sentences(record, dose)) if dose else (),
        scale_text=scale_text,
        training_scale=visit.training_scale_mm,
        note=clinical_note(subject, visit, measured, changes, advice, dose),
        used=used,
        lean=lean,
        targets=[(direction, record.targets[direction]) for direction in TARGETS if direction in record.targets],
        sway=_sway_rows(visit, runs),
        compared=compare_with_predictions((run.meta, run.seconds) for run in runs),
        quality=quality_sentences(clone.profile if clone else None),
        paused=sum("paused_at" in run.meta for run in runs),
        stepped_off=sum("step-off" in run.meta.get("paused_for", "") for run in runs),
        **shared,
        drawn=len(drawn) if len(drawn) < len(ordinary) else None,
        **(about_the_clone(clone, drawn) if clone else {"clone": None, "poor": False, "notes": ()}),
    )


def _sway_rows(visit: Visit, runs: Sequence[Trace]) -> dict[str, Mapping[str, float | None]]:
    """The sway measures of each stand, and their means over the runs."""
    stands = visit.record.stands
    rows: dict[str, Mapping[str, float | None]] = {
        condition.capitalize(): stands[condition] for condition in STAND_CONDITIONS if condition in stands
    }
    if visit.record.standing:
        rows["Watching the dot"] = visit.record.standing
    if playing := [sway(run) for run in runs if COP[0] in run.columns and run.seconds >= _SHORTEST_SWAY_SECONDS]:
        rows["In play"] = {key: mean(each[key] or 0.0 for each in playing) for key in _SWAY_MEASURES}
    return rows
