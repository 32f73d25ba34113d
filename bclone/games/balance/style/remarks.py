"""The sentences of a portrait on the board. Each gives its own figure, and none compares with what is normal."""

from collections.abc import Iterator, Mapping

from bclone.core.clones.trait import Trait
from bclone.core.style.differences import standard_score
from bclone.core.style.watcher import Remark
from bclone.games.balance.style.traits import SMALL_SHARES, TOWARDS

#: What a watcher cannot miss. A trait's whole interval must lie above its mark to stand out.
_PAUSING_SHARE, _RIDING_SHARE, _SHAKING_PERCENT, _WEAVING_SHARE_OF_PACE = 0.05, 0.3, 3.0, 0.12
# Large and quick steering shows as a little tremor too.
_SHAKING_SHARE_OF_LEAN = 0.1
# Levels ask more of one side than of the other, so two sides must differ by much, and by more than the levels explain.
_LOPSIDED_RATIO, _CLEAR_SCORE = 1.5, 2.5
_LEAST_SENTENCES = 3


def remarks_on(traits: Mapping[str, Trait]) -> list[Remark]:
    """The pace, then what stands out, and then plainer facts up to a short paragraph."""
    value = {name: trait.value for name, trait in traits.items() if trait.value is not None}
    if "pace" not in value:
        return []
    pace = Remark(f"Rolls at {value['pace']:.1f} cells a second.", "pace")
    found = [pace, *_striking(traits, value), *_lopsided(traits, value)]
    said = {remark.trait for remark in found}
    plain = [remark for remark in _plain(value) if remark.trait not in said]
    return found + plain[: max(_LEAST_SENTENCES + 1 - len(found), 0)]


def _striking(traits: Mapping[str, Trait], value: Mapping[str, float]) -> Iterator[Remark]:
    def surely_above(name: str, mark: float) -> bool:
        return name in traits and (traits[name].low or 0.0) > mark

    if surely_above("pauses", _PAUSING_SHARE):
        yield Remark(f"Stops on the way, for {value['pauses']:.0%} of the time.", "pauses")
    largest_lean = max(value.get(f"lean_{side}", 0.0) for side in TOWARDS)
    if surely_above("tremor", max(_SHAKING_PERCENT, _SHAKING_SHARE_OF_LEAN * largest_lean)):
        yield Remark(f"Shakes the board quickly, by {value['tremor']:.0f}% of a full tilt.", "tremor")
    if surely_above("wall_use", _RIDING_SHARE):
        yield Remark(f"Stays against or close to a wall, for {value['wall_use']:.0%} of the time.", "wall_use")
    if surely_above("weaving", _WEAVING_SHARE_OF_PACE * value["pace"]):
        yield Remark(f"Weaves from side to side, at {value['weaving']:.1f} cells a second.", "weaving")


def _lopsided(traits: Mapping[str, Trait], value: Mapping[str, float]) -> Iterator[Remark]:
    for side, other in (("left", "right"), ("right", "left")):
        more, less = f"lean_{side}", f"lean_{other}"
        lopsided = more in value and less in value and value[more] > _LOPSIDED_RATIO * value[less]
        if lopsided and standard_score(traits[more], traits[less]) > _CLEAR_SCORE:
            sizes = f"{value[more]:.0f}% of a full tilt against {value[less]:.0f}%"
            yield Remark(f"Leans further {TOWARDS[side]} than {TOWARDS[other]} on these levels: {sizes}.", more)


def _plain(value: Mapping[str, float]) -> Iterator[Remark]:
    if value.get("wall_use", 1) < SMALL_SHARES["wall_use"]:
        text = f"Keeps off the walls, and is beside one for {value['wall_use']:.0%} of the time."
        yield Remark(text, "wall_use")
    if value.get("pauses", 1) < SMALL_SHARES["pauses"]:
        yield Remark("Hardly ever stops on the way.", "pauses")
    leans = [name for name in (f"lean_{side}" for side in TOWARDS) if name in value]
    if leans:
        usual = sum(value[name] for name in leans) / len(leans)
        yield Remark(f"Steers with leans of about {usual:.0f}% of a full tilt.", max(leans, key=value.__getitem__))
    if "response_lag" in value:
        yield Remark(f"Leans against a swerve about {value['response_lag']:.1f} s after it.", "response_lag")
    if "weaving" in value:
        yield Remark(f"Drifts sideways at {value['weaving']:.2f} cells a second.", "weaving")
    if value.get("wall_use", 0) >= SMALL_SHARES["wall_use"]:
        yield Remark(f"Is beside a wall for {value['wall_use']:.0%} of the time.", "wall_use")
    if value.get("pauses", 0) >= SMALL_SHARES["pauses"]:
        yield Remark(f"Is at rest for {value['pauses']:.0%} of the time.", "pauses")
