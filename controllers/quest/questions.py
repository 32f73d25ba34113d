"""A planner's parameters act only through its answers to a few questions, such as which key is the most alike.

Candidates that answer alike do alike, so a fit works out each course of answers once.
"""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from bclone.controllers.parameters import Params

T = TypeVar("T")
#: Each question so far, with its answer.
Asked = list[tuple[Callable[[Params], Hashable], Hashable]]


class DecisionTree(Generic[T]):
    """Remembers the results of some work, which must note every use that it makes of the parameters."""

    def __init__(self, work: Callable[[Params, Asked], T]) -> None:
        self._work = work
        #: A node is a question with a node for each answer, or None with the result.
        self._root: dict[Hashable, Any] = {}

    def __call__(self, params: Params) -> T:
        node = self._root.get(None)
        while node and node[0]:
            node = node[1].get(node[0](params))
        return node[1] if node else self._grow(params)

    def _grow(self, params: Params) -> T:
        asked: Asked = []
        result, branches = self._work(params, asked), self._root
        last: Hashable = None
        for question, answer in asked:
            branches, last = branches.setdefault(last, (question, {}))[1], answer
        branches[last] = None, result
        return result
