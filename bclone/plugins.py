"""A researcher's own Python, named as `file.py:name` or `package.module:name`."""

import hashlib
import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from bclone.traces.errors import InputError, unknown
from bclone.traces.files import read_text

_OWN_FOLDERS = {"bclone", "controllers", "physics", "traces", "site-packages"}


class Plugin(NamedTuple):
    """A file's source travels with it, so that workers need no shared disk."""

    place: str
    name: str
    source: str | None

    def load(self) -> Any:
        try:
            module = import_module(self.place) if self.source is None else _run(self.place, self.source)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.place} cannot be loaded: {describe(error)}") from None
        if not hasattr(module, self.name):
            raise unknown(f"name in {self.place}", self.name, [name for name in vars(module) if name[0] != "_"])
        return getattr(module, self.name)


def parse_reference(text: str, folder: Path) -> str | Plugin:
    """Anything without a colon is the name of something built in."""
    place, _, name = text.rpartition(":")
    if not (place and name.isidentifier()):
        return text
    return (
        Plugin(Path(place).name, name, read_text(folder / place))
        if place.endswith(".py")
        else Plugin(place, name, None)
    )


def resolve(reference: Any) -> Any:
    return reference.load() if isinstance(reference, Plugin) else reference


def describe(error: BaseException) -> str:
    """One line, with the innermost place in the researcher's own code."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not _OWN_FOLDERS & set(Path(frame.filename).parts)] or frames
    return f"{type(error).__name__}: {error} ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})"


@cache
def _run(file_name: str, source: str) -> ModuleType:
    module = ModuleType(f"bclone_plugin_{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    module.__file__ = file_name
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    exec(compile(source, file_name, "exec"), vars(module))
    return module
