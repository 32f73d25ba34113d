"""The report of one preview, or of several players on several levels."""

from collections.abc import Sequence

from bclone.board.design.audience import AudiencePreview
from bclone.board.design.charts import audience_figure, leans_figure, previews_figure, suggestions_figure
from bclone.board.design.edits import Suggestion, why_no_edit
from bclone.core.display.pages import DRAWING, Subject, picture, render
from bclone.games.balance.preview import Preview

_MOST_DRAWN = 24


def preview_page(previews: Sequence[Preview]) -> str:
    with DRAWING:
        drawn = [
            (each, picture(previews_figure([each])), each.leans and picture(leans_figure(each)))
            for each in previews[:_MOST_DRAWN]
        ]
    return render(
        __package__,
        "preview",
        subject=Subject(None, all(each.simulated for each in previews)),
        previews=previews,
        drawn=drawn,
    )


def audience_page(found: AudiencePreview, suggestions: Sequence[Suggestion], target: float) -> str:
    with DRAWING:
        drawn, edits = picture(audience_figure(found)), suggestions and picture(suggestions_figure(suggestions))
    return render(
        __package__,
        "audience",
        subject=Subject(None, all(each.simulated for each in found.members)),
        found=found,
        picture=drawn,
        suggestions=suggestions,
        edits=edits,
        target=target,
        why_none=why_no_edit(found.win_rate, target),
    )
