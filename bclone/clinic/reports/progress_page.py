"""The report of several visits."""

from collections.abc import Sequence

from bclone.clinic.measures.conditions import DEVICE_NAMES
from bclone.clinic.measures.weaker_side import weaker_side
from bclone.clinic.progress import wording
from bclone.clinic.progress.following import progress_of
from bclone.clinic.progress.imported_sway import series_of
from bclone.clinic.records.visit import Visit
from bclone.clinic.reports.charts import progress_figure
from bclone.core.display.pages import DRAWING, Subject, picture, render


def progress_page(subject: Subject, visits: Sequence[Visit]) -> str:
    progress = progress_of(visits)
    with DRAWING:
        charts = [(each.measure.label, picture(progress_figure(each))) for each in progress.courses if each.change]
    dates = [str(date) for visit in progress.visits if (date := visit.record.conditions.date)]
    return render(
        __package__,
        "progress",
        subject=subject,
        dates=" to ".join(dict.fromkeys(dates[:1] + dates[-1:])),
        progress=progress,
        wording=wording,
        weaker_side=weaker_side,
        charts=charts,
        devices=DEVICE_NAMES,
        imported=series_of(visits),
    )
