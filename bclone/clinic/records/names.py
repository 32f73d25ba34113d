"""Names of the workspace's files and folders. None comes straight from a user, and none holds a player's code."""

import datetime
import hashlib
import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from bclone.traces.errors import InputError

SAFE_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}"

_STAMP, _STAMP_LENGTH = "%Y-%m-%d-%H%M%S", 17


class MissingError(InputError):
    def __init__(self, kind: str) -> None:
        super().__init__(f"this {kind} is no longer here. It may have been moved or deleted in another tab.")


def new_id() -> str:
    """A name that says nothing, and that nothing else has had or will get."""
    return secrets.token_hex(6)


def digest(text: str) -> str:
    """A short hash of the text, to which case makes no difference."""
    return hashlib.sha256(text.casefold().encode()).hexdigest()[:8]


def safe_name(text: str) -> str:
    """A readable name for a file on any system, even for `CON` or `..`."""
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    readable = "-".join(re.findall("[a-z0-9]+", letters))[:24] or "x"
    return f"{readable}-{digest(text)}"


def stamp(after: Iterable[str] = (), day: datetime.date | None = None) -> str:
    """A new identity for a visit or a run. It begins with the time, but sorts after the given names in any case."""
    moment = datetime.datetime.now()
    if day:
        moment = datetime.datetime.combine(day, moment.time())
    for name in after:
        with suppress(ValueError):  # A name that somebody gave by hand.
            earlier = datetime.datetime.strptime(name[:_STAMP_LENGTH], _STAMP)
            moment = max(moment, earlier + datetime.timedelta(seconds=1))
    return stamp_like(f"{moment:{_STAMP}}")


def stamp_like(name: str) -> str:
    """A new identity with the same time as this one."""
    return f"{name[:_STAMP_LENGTH]}-{secrets.token_hex(3)}"


def names_like(name: str) -> Iterator[str]:
    return (f"{name}_{number}" if number > 1 else name for number in count(1))
