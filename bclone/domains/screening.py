"""What is wrong with some recordings."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bclone.domains.domain import Domain, prepare
from bclone.traces.trace import Trace


class Concern(NamedTuple):
    text: str
    serious: bool


def screen(domain: Domain, traces: Sequence[Trace], level: Any) -> tuple[list[Trace], list[Trace], list[Concern]]:
    return list(traces), prepare(domain, traces, level), []
