"""numba's disk cache, made safe for several processes, damaged files and a full disk.

numba has no public way to handle a failed load or save, so this builds on its private cache class.
"""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import parent_process
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.caching import FunctionCache, UserProvidedCacheLocator
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

_told_of_failure = False
#: Set once this process has had to compile something, which shows that the cache is not complete.
has_compiled = threading.Event()
_configuring = threading.Lock()


def keep_on_disk(dispatcher: Any, name: str) -> None:
    """Cache a compiled function in the folder of this name, or nowhere if it cannot be written."""
    with _configuring:
        root = os.environ.get("BCLONE_CACHE") or numba.config.CACHE_DIR or user_cache_path("bclone")
        _keep_on_disk(dispatcher, Path(root) / name)


def _keep_on_disk(dispatcher: Any, folder: Path) -> None:
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    users_locators = numba.config.CACHE_LOCATOR_CLASSES
    # numba's own choices, such as __pycache__, would go stale when an imported module changes.
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_ByContent.__name__}"
    try:
        dispatcher._cache = _ForgivingCache(dispatcher.py_func)
    except RuntimeError:
        _tell_once(folder, "the folder is full or not writable")
    finally:
        numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = users_folder, users_locators


class _ByContent(UserProvidedCacheLocator):  # type: ignore[misc]
    """The folder is named after the source, so a fresh install or checkout of the same code need not compile again."""

    @classmethod
    def get_suitable_cache_subpath(cls, source_file: str) -> str:
        return "code"

    def get_source_stamp(self) -> int:
        return 0


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so no fault in it may stop the work."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._folder = Path(self.cache_path)
        # Two processes that save at once could pick one file name for different signatures.
        self._turn = FileLock(self._folder / "saving.lock")

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba would first load all that it needs for compiling, which takes longer than loading the code.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # Damaged bytes can make unpickling raise anything.
            with suppress(OSError), self._turn:
                self._discard()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        has_compiled.set()
        try:
            with self._turn:
                try:
                    super().save_overload(signature, compiled)
                except Exception:
                    # numba writes the index first, which may now point at the code of another signature.
                    self._discard()
                    raise
        except Exception as error:
            _tell_once(self._folder.parent, getattr(error, "strerror", None) or str(error))

    def _discard(self) -> None:
        """This function's index and all its code."""
        for file in self._folder.iterdir():
            if file.name.startswith(f"{self._impl.filename_base}."):
                file.unlink(missing_ok=True)


def _tell_once(folder: Path, why: str) -> None:
    global _told_of_failure
    # Workers would each repeat it. It is logged because numba intercepts warnings while it compiles.
    if not _told_of_failure and parent_process() is None:
        logging.getLogger(__name__).warning(
            "Warning: compiled code cannot be kept in %s: %s. The next run will compile again. "
            "Make room there, or set BCLONE_CACHE to another folder.",
            folder.parent,
            why,
        )
    _told_of_failure = True
