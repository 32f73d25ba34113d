"""Taking players' codes out of a level's name. Earlier releases gave names such as `P-01: designed-70-1`."""

import re
from collections.abc import Collection

_DESIGNED = re.compile(r"(designed|left|right|(forward|back)(-left|-right)?)(-\d+){2,}|.+-\d+-of-\d+(-\d+)*")
_VARIATION = re.compile(r"(.+)-\d+")
# A shorter code, such as "A" or "2", is more likely an ordinary word of the name.
_SHORTEST_CODE_ANYWHERE = 3


def without_codes(name: str, codes: Collection[str], originals: Collection[str] = ()) -> tuple[str, set[str]]:
    """Gives the name without codes, and those of `codes` that it held.

    A deleted player's code is known only by its place: before a name that the designer gave.

    Args:
        originals: The names of other levels, of which this may be a variation.
    """
    prefix, _, rest = name.rpartition(": ")
    found = {code for code in codes if re.search(f"(^|, | and |: ){re.escape(code)}(, | and |: )", f"{prefix}: ")}
    varied = _VARIATION.fullmatch(rest)
    by_designer = _DESIGNED.fullmatch(rest) or (varied and varied[1] in originals)
    cleaned = rest if found or by_designer else name
    for code in sorted(codes, key=len, reverse=True):
        as_word = re.compile(rf"(?<![^\W_]){re.escape(code)}(?![^\W_])")
        if len(code) >= _SHORTEST_CODE_ANYWHERE and as_word.search(cleaned):
            found.add(code)
            cleaned = " ".join(as_word.sub("", cleaned).split()).strip(" :,-_")
    return cleaned or "level", found
