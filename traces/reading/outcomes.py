"""How a run ended, from the words that games and tables use for it."""

import re

from bclone.traces.errors import InputError
from bclone.traces.reading.labels import plain

#: The outcome of a row that is not a run's last.
PLAYING = "playing"
_WORDS = {
    "won": r"1|true|t|yes|y|won|win|success(ful)?|succeeded|hit|(reached)?goal(reached)?|pass(ed)?|correct|survived"
    r"|(level)?(completed?|clear(ed)?)|finish(ed)?|victory|solved",
    "fell": r"fell|fall(en)?|(fell)?(in(to)?)?(hole|pit)|fell(off|out)|dead|death|died?|killed",
    "timeout": r"timed?out|times?up|timelimit|outoftime|expired",
    "lost": r"0|false|f|no|n|lost|lose|loss|fail(ed|ure)?|unsuccessful|miss(ed)?|incorrect|crash(ed)?|defeat|gameover",
    "stopped": r"stop(ped)?|abort(ed)?|(rage)?quit|cancell?ed|abandon(ed)?|g[ai]veup|restart(ed)?|skip(ped)?"
    r"|disconnect(ed)?|incomplete|unfinished",
    PLAYING: r"playing|play|running|rolling|moving|alive|active|ongoing|inprogress|start(ed)?|paused?|none|na",
}


def outcome_of(word: str) -> str | None:
    """`won`, `fell`, `timeout`, `lost` in a way that is not told, `stopped` or `playing`. None for any other word."""
    letters = "" if word.startswith("-") else plain(word).replace("_", "")
    return next((outcome for outcome, words in _WORDS.items() if re.fullmatch(words, letters)), None)


def stated_outcomes(pairs: str | None) -> dict[str, str]:
    """From pairs such as `zapped=fell,2=timeout`, under each word in lower case."""
    stated = {}
    for pair in pairs.split(",") if pairs else []:
        word, _, meaning = (part.strip() for part in pair.rpartition("="))
        if not word or not (outcome := outcome_of(meaning)):
            raise InputError(
                f"--outcomes takes pairs such as zapped=fell, not '{pair}'. The meanings are {', '.join(_WORDS)}."
            )
        stated[word.lower()] = outcome
    return stated
