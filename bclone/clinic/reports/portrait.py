"""A player's portrait for a page, with a replay of the moment behind each sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from bclone.core.clones.profile import Profile
from bclone.core.clones.trait import Trait
from bclone.core.contract.domain import Domain
from bclone.core.display.pages import DRAWING, picture, svg_source
from bclone.core.recordings.door import open_recordings
from bclone.core.style.measuring import watch_recordings
from bclone.core.style.watcher import amount, watcher_of
from bclone.traces.trace import Trace


class Sentence(NamedTuple):
    text: str
    #: An image's source, and where in the recordings it is.
    replay: str | None = None
    place: str = ""


class Portrait(NamedTuple):
    sentences: list[Sentence]
    picture: str | None
    #: Each trait's meaning, value and interval, or what to record for it.
    rows: list[tuple[str, str, str]]


def portrait_for(domain: Domain, runs: Sequence[Trace], profile: Profile | None) -> Portrait:
    """From the runs, which need no fit. Without them, it is what the profile has kept."""
    if not runs:
        return (
            Portrait(list(map(Sentence, profile.portrait)), None, _rows(profile.traits))
            if profile
            else Portrait([], None, [])
        )
    watcher = watcher_of(domain)
    watched = watch_recordings(open_recordings(runs, domain, warn=False))
    sentences = {remark: Sentence(remark.text) for remark in watched.portrait}
    for moment in watched.moments:
        if replay := watcher.replay(moment):
            sentences[moment.remark] = Sentence(moment.remark.text, svg_source(replay.encode()), moment.place)
    with DRAWING:
        figure = watcher.draw(watched.moments)
        return Portrait(list(sentences.values()), picture(figure) if figure else None, _rows(watched.traits))


def _rows(traits: dict[str, Trait]) -> list[tuple[str, str, str]]:
    """Only the traits that repeat."""
    return [
        (trait.meaning, "open", trait.advice or "")
        if trait.value is None
        else (trait.meaning, amount(trait), f"{amount(trait, trait.low)} to {amount(trait, trait.high)}")
        for trait in traits.values()
        if trait.repeats
    ]
