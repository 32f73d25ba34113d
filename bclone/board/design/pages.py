"""The report of one preview, or of several players on several levels."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from bclone.board.design.audience import AudiencePreview
from bclone.board.design.charts import audience_figure, leans_figure, previews_figure, suggestions_figure
from bclone.board.design.edits import Suggestion, why_no_edit
from bclone.board.design.ranking import LevelRanking
from bclone.board.design.sheets import png_source, thumbnail
from bclone.board.design.trust import WHAT_WAS_LEFT_OUT, trust_in_words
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


def audience_page(
    found: AudiencePreview, ranking: LevelRanking, suggestions: Sequence[Suggestion], target: float
) -> str:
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
        **_trust(ranking),
    )


def ranking_page(ranking: LevelRanking, names: Mapping[str, str]) -> str:
    """`names` replace the players' own."""
    previews, files = [each.preview for each in ranking.levels], [Path(each.file or "") for each in ranking.unreadable]
    return render(
        __package__,
        "ranking",
        subject=Subject(None, ranking.simulated),
        names=names,
        thumbnails=[png_source(thumbnail(each.level, each.heat, each.losses)) for each in previews],
        shape=round(max(median(len(each.level.rows[0]) / len(each.level.rows) for each in previews), 0.6), 2),
        # The cause may name a path, so it is left to the terminal.
        unreadable=[file.name for file in files],
        **_trust(ranking),
    )


def _trust(ranking: LevelRanking) -> dict[str, Any]:
    most_played = sorted(ranking.played, key=lambda each: -each.runs)[:_MOST_DRAWN]
    played = [
        (each, *(png_source(thumbnail(each.level, own.heat, own.losses)) for own in (each.real, each.predicted)))
        for each in sorted(most_played, key=lambda each: each.real.win_rate)
    ]
    trust = played and trust_in_words(ranking.played)
    return {"ranking": ranking, "played": played, "trust": trust, "left_out": WHAT_WAS_LEFT_OUT, "span": _span}


def _span(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.0f}–{interval[1]:.0%}"
