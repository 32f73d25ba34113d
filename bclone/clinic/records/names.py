"""Names of the workspace's files and folders. None comes straight from a user."""

import datetime
import hashlib
import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from bclone.traces.errors import InputError

SAFE_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}"


class MissingError(InputError):
    def __init__(self, kind: str) -> None:
        super().__init__(f"this {kind} is no longer here. It may have been moved or deleted in another tab.")


def safe_name(text: str) -> str:
    """A name for a file or folder on any system, even for `CON` or `..`. Case makes no difference."""
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    readable = "-".join(re.findall("[a-z0-9]+", letters))[:24] or "x"
    return f"{readable}-{hashlib.sha256(text.casefold().encode()).hexdigest()[:8]}"


def stamp(day: datetime.date | None = None) -> str:
    """Names that begin with it sort by time."""
    now = datetime.datetime.now()
    return f"{day or now.date()}-{now:%H%M%S}"


def names_like(name: str) -> Iterator[str]:
    return (f"{name}_{number}" if number > 1 else name for number in count(1))
