"""Reading users' text files, and writing files whole or not at all."""

import codecs
import os
import uuid
from pathlib import Path

from bclone.traces.errors import InputError

MAX_BYTES = 200_000_000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL_CHARACTERS = frozenset(map(chr, range(32))) - set("\t\n\r\f\x1a\x1b")
# A note in a text file may hold one or two. Any binary format has far more.
_STRAY_CONTROLS = 0.02


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        if "\0" in str(path):
            raise FileNotFoundError
        if path.is_dir():
            raise InputError("this is a folder, and a file is needed.", path)
        if (size := path.stat().st_size) > limit:
            raise InputError(f"the file is too large: {size:,} bytes, and the limit is {limit:,}.", path)
        with path.open("rb") as stream:
            # Asking for the limit would reserve that much memory. A pipe has no size.
            return stream.read(size or limit)
    except FileNotFoundError:
        raise InputError("no such file. Check the path.", path) from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}.", path) from None


def decode(data: bytes, path: Path | None) -> str:
    """Text in any usual encoding, with its line endings turned into newlines."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if sum(character in _CONTROL_CHARACTERS for character in text[:4096]) > _STRAY_CONTROLS * len(text[:4096]):
        raise InputError("this is a binary file, not text. Save it as plain text.", path)
    if not text or text.isspace():
        raise InputError("the file is empty.", path)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 without a mark: Latin text has a zero in every second byte.
    even, odd = data[0:200:2], data[1:200:2]
    if 0 not in even and odd.count(0) > 0.9 * len(odd):
        return "utf-16-le"
    if 0 not in odd and even.count(0) > 0.9 * len(even):
        return "utf-16-be"
    return "utf-8"


def check_writable(path: Path) -> None:
    """Fail before long work starts, not after it, and without creating anything."""
    try:
        if path.is_dir():
            raise InputError("this is a folder. Give the name of a file to write.", path)
        folder = next(parent for parent in path.absolute().parents if parent.exists())
    except OSError as error:
        raise InputError(f"cannot write here: {error.strerror}.", path) from None
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write here: '{folder.name}' is not a writable folder.", path)


def check_page_path(path: Path) -> None:
    """The suffix keeps a page from replacing a recording or a profile."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError("a page's name must end in .html.", path)
    check_writable(path)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside the target and rename, so that a crash never leaves half a file."""
    check_writable(path)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}.", path) from None
    finally:
        draft.unlink(missing_ok=True)
