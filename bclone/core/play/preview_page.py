"""The page of some previews of any game."""

from collections.abc import Sequence

from bclone.core.contract.domain import Domain
from bclone.core.display.pages import DRAWING, Subject, picture, render
from bclone.core.play.previewer import Outlook

_MOST_DRAWN = 24


def outlook_page(domain: Domain, outlooks: Sequence[Outlook]) -> str:
    with DRAWING:
        drawn = [(each, picture(domain.draw_plays(each.examples))) for each in outlooks[:_MOST_DRAWN]]
    return render(__package__, "outlook", subject=Subject(None, all(each.simulated for each in outlooks)), drawn=drawn)
