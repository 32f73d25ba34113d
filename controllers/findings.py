"""A finding that also says what the runs leave open."""

from collections.abc import Iterable


class Inconclusive(str):
    """A sentence among a model's `findings`, which names parameters that the fit must then call undetermined.

    Attributes:
        why: As it reads beside each parameter, such as "another goal fits as well".
    """

    parameters: tuple[str, ...]
    why: str

    def __new__(cls, sentence: str, parameters: Iterable[str] = (), why: str = "") -> "Inconclusive":
        made = super().__new__(cls, sentence)
        made.parameters, made.why = tuple(parameters), why
        return made
