"""Changing the notes at the head of a run's file. The rest stays byte for byte, even in a damaged file."""

import re
from collections.abc import Mapping

from bclone.traces.spreadsheets import guard_line, unguard_line


def note_in(content: bytes, key: str) -> str | None:
    found = _line(key).search(content)
    return unguard_line(found[1].decode(errors="replace")) if found else None


def with_notes(content: bytes, notes: Mapping[str, str | None]) -> bytes:
    """Replaces notes in their place, adds new ones after the last, and removes those that are None."""
    for key, value in notes.items():
        if note_in(content, key) == value:
            continue
        line = b"" if value is None else f"# {key}: {guard_line(value)}\n".encode()
        if found := _line(key).search(content):
            content = content[: found.start()] + line + content[found.end() :]
        elif head := re.match(rb"(?:#.*\n)+", content):
            content = head[0] + line + content[head.end() :]
    return content


def _line(key: str) -> re.Pattern[bytes]:
    return re.compile(rb"^# %s: (.*?)\r?(?:\n|\Z)" % key.encode(), re.MULTILINE)
