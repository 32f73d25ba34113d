"""A researcher's own Python, named as `file.py:name` or `package.module:name`, or run with `--plugin`."""

import hashlib
import linecache
import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from bclone.controllers.agent import Agent
from bclone.core.contract.registry import met_agents
from bclone.traces.errors import InputError, unknown
from bclone.traces.files import read_text

_PREFIX = "bclone_plugin_"
_OWN_FOLDERS = {"bclone", "controllers", "physics", "traces", "site-packages"}


class Plugin(NamedTuple):
    """A file's source travels with it, so that workers need no shared disk."""

    place: str
    name: str
    source: str | None

    def module(self) -> ModuleType:
        try:
            return import_module(self.place) if self.source is None else _run(self.place, self.source)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.place} cannot be loaded: {describe(error)}") from None

    def load(self) -> Any:
        module = self.module()
        if not hasattr(module, self.name):
            raise unknown(f"name in {self.place}", self.name, [name for name in vars(module) if name[0] != "_"])
        return getattr(module, self.name)


#: The files of `--plugin`, which every worker runs too.
active_plugins: list[Plugin] = []


def activate(plugin: Plugin) -> None:
    """Run a file. Profiles then find the agents at its top level, even those that it does not register."""
    met_agents.update({each.name: each for each in vars(plugin.module()).values() if isinstance(each, Agent)})
    if plugin not in active_plugins:
        active_plugins.append(plugin)


def activate_file(path: Path) -> None:
    activate(Plugin(str(path), "", _read_script(path)))


def _read_script(path: Path) -> str:
    """As when Python runs a script, it may import the files beside it."""
    source = read_text(path)
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)
    return source


def parse_reference(text: str, folder: Path) -> str | Plugin:
    """Anything without a colon is the name of something built in."""
    place, _, name = text.rpartition(":")
    if not (place and name.isidentifier()):
        return text
    return (
        Plugin(Path(place).name, name, _read_script(folder / place))
        if place.endswith(".py")
        else Plugin(place, name, None)
    )


def resolve(reference: Any) -> Any:
    return reference.load() if isinstance(reference, Plugin) else reference


def describe(error: BaseException) -> str:
    """One line, with the innermost place in the researcher's own code."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not _OWN_FOLDERS & set(Path(frame.filename).parts)] or frames
    return f"{type(error).__name__}: {error} ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})"


def raised_in_plugin(error: BaseException) -> bool:
    return any(
        frame.f_globals.get("__name__", "").startswith(_PREFIX) for frame, _ in traceback.walk_tb(error.__traceback__)
    )


@cache
def _run(file_name: str, source: str) -> ModuleType:
    module = ModuleType(f"{_PREFIX}{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    module.__file__ = file_name
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    cloudpickle.register_pickle_by_value(module)  # A worker cannot import it.
    linecache.cache[file_name] = len(source), None, source.splitlines(keepends=True), file_name
    exec(compile(source, file_name, "exec"), vars(module))
    return module
