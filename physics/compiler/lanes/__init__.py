"""Several runs side by side, one in each lane of the processor's vector registers.

Compiled code may be handed a number for each lane in place of one number. Arithmetic, comparisons and indexing then
work lane by lane, as numpy's do. A law that uses `where` and `some` in place of `if` thus serves both kinds of number.
No lane ever affects another, and each gives exactly the result of plain numbers.

The functions here say what each operation means for plain numbers. `numbers` and `tables` teach numba the rest.
"""

from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

#: Eight doubles fill the widest registers. LLVM splits them up for a processor that has narrower ones, or none.
WIDTH = 8


def where(condition: Any, chosen: T, otherwise: T) -> T:
    return chosen if condition else otherwise


def some(condition: Any) -> bool:
    """Whether it holds in any lane, so that work which no lane needs can be skipped."""
    return bool(condition)


def lane_numbers() -> Any:
    """0 in the first lane, 1 in the second, and so on."""
    raise NotImplementedError("only compiled code has lanes.")


def across(lanes: Any, value: T) -> T:
    """The same value in each lane, if `lanes` has lanes."""
    return value


def own_copies(lanes: Any, records: T, count: int) -> T:
    """Gives each lane its own copy of the first `count` records, if `lanes` has lanes. `count` is a constant."""
    return records


def count_lanes(value: Any) -> int:
    return 1


def in_lane(value: T, lane: int) -> T:
    return value


def nth_field(record: Any, index: int) -> float:
    """Of a record of real numbers."""
    return float(record[index])


def unsigned(bits: Any) -> Any:
    return np.uint64(int(bits) % 2**64)


def signed(bits: Any) -> int:
    return int(np.uint64(bits).view(np.int64))
