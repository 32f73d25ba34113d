"""The report of several visits."""

from collections.abc import Sequence

from bclone.clinic.measures.conditions import DEVICE_NAMES
from bclone.clinic.records.visit import Visit
from bclone.clinic.reports.changes import LEAST_BASELINE, progress_of
from bclone.clinic.reports.charts import progress_figure
from bclone.clinic.reports.imported_sway import series_of
from bclone.core.display.pages import DRAWING, Subject, picture, render


def progress_page(subject: Subject, visits: Sequence[Visit]) -> str:
    progress = progress_of(visits)
    progress.trends.sort(key=lambda trend: -trend.measure.family.weight)
    drawn = [trend for trend in progress.trends if sum(map(bool, trend.values)) > 1]
    with DRAWING:
        charts = [(trend.measure.label, picture(progress_figure(trend))) for trend in drawn]
    return render(
        __package__,
        "progress",
        subject=subject,
        progress=progress,
        charts=charts,
        needed=LEAST_BASELINE + 1,
        devices=DEVICE_NAMES,
        imported=series_of(visits),
    )
