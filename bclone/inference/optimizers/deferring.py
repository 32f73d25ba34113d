"""Import a library without those of its modules that are slow to load and seldom used."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


@contextmanager
def deferring(*names: str) -> Iterator[None]:
    """Code that imports one of these modules within the block gets a stand-in, which loads it on first use."""
    stand_ins = [_StandIn(name) for name in names if name not in sys.modules]
    sys.modules.update({each.__name__: each for each in stand_ins})
    try:
        yield
    finally:
        for each in stand_ins:
            each.withdraw()
            package, _, name = each.__name__.rpartition(".")
            if package in sys.modules:
                vars(sys.modules[package]).setdefault(name, each)


class _StandIn(ModuleType):
    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        self.withdraw()
        return getattr(__import__(self.__name__, fromlist=[attribute]), attribute)
