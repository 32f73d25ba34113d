"""Reading users' text files, and writing files whole or not at all."""

import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

from bclone.traces.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

MAX_BYTES = 200_000_000
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0, 1.0)

# One code page only: a few letters among numbers cannot tell two apart, and "Müller" would become "Mьller".
_ENCODINGS = (
    *("ascii", "cp1252", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))


def patiently(action: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """Windows refuses to replace, rename or delete what a virus scanner or a reader has open, but seldom for long."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            return action(*arguments, **keywords)
        time.sleep(seconds)
    return action(*arguments, **keywords)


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
    """Turn a file's bytes into text, with newlines for its line endings."""
    text = _plain_utf8(data) or _detected(data, path)
    if not text or text.isspace():
        raise InputError("the file is empty.", path)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _plain_utf8(data: bytes) -> str | None:
    """Most files are, and detecting that would take longer than reading them."""
    with suppress(UnicodeDecodeError):
        if len(data.translate(None, _CONTROL_BYTES)) == len(data):
            return data.decode("utf-8-sig")
    return None


def _detected(data: bytes, path: Path | None) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        raise InputError("this is a binary file, not text. Save it as plain text.", path)
    return data.decode(encoding, errors="replace")


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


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
    with _draft_beside(path, content) as draft:
        patiently(draft.replace, path)


def write_new(paths: Iterable[Path], content: str | bytes) -> Path:
    """Write whole under the first free one of these names in one folder, though other processes want them too."""
    for path in paths:
        if path.exists():
            continue
        with _draft_beside(path, content) as draft, suppress(FileExistsError):
            path.touch(exist_ok=False)  # Of all who try at once, the system lets one succeed.
            patiently(draft.replace, path)
            return path
    raise InputError("this file exists, so it is left alone. Choose a new name.", path)


@contextmanager
def _draft_beside(path: Path, content: str | bytes) -> Iterator[Path]:
    check_writable(path)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}.", path) from None
    finally:
        patiently(draft.unlink, missing_ok=True)
