"""Warnings about many players on many levels. Each kind comes once, and says how many it concerns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bclone.board.design.audience import AudiencePreview
from bclone.core.clones.clone import Clone
from bclone.core.contract.concerns import listed
from bclone.core.play.preview import doubts_about
from bclone.games.balance.preview import MANY_TIMEOUTS


def about_players(clones: Sequence[Clone]) -> Iterator[str]:
    kinds: dict[str, dict[Clone, str]] = defaultdict(dict)
    for clone in clones:
        for doubt in doubts_about(clone):
            kinds[_kind(doubt)][clone] = doubt
    for own in kinds.values():
        first, *others = dict.fromkeys(own.values())
        whom = _some(len(own), len(clones), "player")
        yield (
            f"For one player: {first} Much the same holds for {len(own) - 1} more."
            if others
            else f"For {whom}: {first}"
        )


def about_levels(previews: Mapping[str, AudiencePreview]) -> Iterator[str]:
    def timeouts(preview: AudiencePreview) -> float:
        return sum(loss.share for loss in preview.losses if loss.how == "timeout")

    if slow := [name for name, each in previews.items() if timeouts(each) > MANY_TIMEOUTS]:
        yield f"On {_levels(slow, len(previews))}, over {MANY_TIMEOUTS:.0%} of the runs end at the time limit."
    if hopeless := [name for name, each in previews.items() if not each.win_rate]:
        yield f"On {_levels(hopeless, len(previews))}, no run was won."


def about_guesses(unseen: Mapping[str, Sequence[Sequence[str]]]) -> Iterator[str]:
    """From what each level asks for that each player's recordings never showed."""
    kinds: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for name, of_players in unseen.items():
        for player, things in enumerate(of_players):
            for thing in things:
                kinds[thing.partition(" (")[0]].append((name, player))
    for thing, pairs in kinds.items():
        levels, players = list(dict.fromkeys(name for name, _ in pairs)), {player for _, player in pairs}
        whose = _some(len(players), len(unseen[levels[0]]), "player")
        yield (
            f"The recordings of {whose} never showed {thing}. "
            f"That makes their prediction a guess on {_levels(levels, len(unseen))}."
        )


def said_once(warnings: Sequence[str], players: Sequence[str]) -> Iterator[str]:
    """One level's warnings, of which some begin with the names of players."""
    name = f"(?:{'|'.join(map(re.escape, players))})"
    kinds: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for warning in warnings:
        named = re.fullmatch(f"({name}(?:, {name})*): (.*)", warning)
        kinds[_kind(named[2]) if named else warning].append((named[1] if named else "", warning))
    for (_, first), *rest in kinds.values():
        yield f"{first} Much the same holds for {', '.join(whom for whom, _ in rest)}." if rest else first


def about_files(said: Sequence[tuple[str, str]]) -> Iterator[str]:
    """From the warnings that came as levels were read, each after its file's stem."""
    kinds: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for stem, text in said:
        kinds[_kind(re.sub(rf"\b{re.escape(stem)}\b", "", text))].append((stem, text))
    for (first, text), *rest in kinds.values():
        others = list(dict.fromkeys(stem for stem, _ in rest if stem != first))
        yield f"{text} Much the same holds for {len(others)} more: {listed(others)}." if others else text
        yield from (own for stem, own in rest if stem == first)


def _kind(warning: str) -> str:
    """Warnings of one kind differ in their numbers, as "Run 3 is" does from "Runs 2 and 5 are"."""
    return re.sub(r"\b(and|is|are|was|were|has|have|it|they|its|their|more)\b|s\b|[^a-z]", "", warning.lower())


def _levels(names: Sequence[str], among: int) -> str:
    return _some(len(names), among, "level") + (f" ({listed(names)})" if len(names) < among else "")


def _some(count: int, among: int, thing: str) -> str:
    if among == 1:
        return f"the {thing}"
    return f"all {among} {thing}s" if count == among else f"{count} of the {among} {thing}s"
