"""What a file leaves open, as questions that a click or an option answers."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from bclone.traces.errors import InputError


@dataclass(frozen=True)
class Answer:
    """`settings` are fields of `ImportSettings`, whose `answered` takes them."""

    label: str
    settings: dict[str, str | float]

    @property
    def options(self) -> str:
        """As typed on the command line."""
        return " ".join(_option(name, value) for name, value in self.settings.items())


@dataclass(frozen=True)
class Question:
    """Something that a file leaves unclear, for its user to answer.

    Attributes:
        key: The same for the same doubt in any file, such as `facing` or `rate`.
        text: For a person who has never seen the command line.
        assumed: The index of the answer that the reading used. None in a refusal, or if it used none of these.
        number: The field of `ImportSettings` that takes a typed number, where the answers are only the usual ones.
        lasting: Whether the answer is about the device, and so holds for its next file too.
        hint: How to find the answer. It is shown while asking, and not kept with the answer.
        warning: The one among the reading's warnings that says the same for the command line.
        advised: A better answer than the assumed one, for a page, which can ask the further question that it needs.
    """

    key: str
    text: str
    answers: list[Answer] = field(default_factory=list)
    assumed: int | None = None
    number: str | None = None
    lasting: bool = True
    hint: str = ""
    warning: str = ""
    advised: Answer | None = None

    @property
    def advice(self) -> str:
        """The answers that were not assumed, for the command line."""
        others = [answer for index, answer in enumerate(self.answers) if index != self.assumed]
        if self.number:
            return " ".join(filter(None, (self.text, self.hint, f"Give the true number, as in {others[0].options}.")))
        if len(self.answers) == 1 and self.text.startswith("Are "):
            return f"{self.text} If so, give {others[0].options}."
        choices = "; or ".join(f"{each.options} ({_within_a_sentence(each.label)})" for each in others)
        return f"{'Give' if self.assumed is None else 'Otherwise give'} {choices}."


class UnclearError(InputError):
    """A refusal that an answer settles.

    Attributes:
        cause: The problem without the command line's advice.
        signature: That of `Reading`, so that the answer can be kept for the next file of this kind.
    """

    def __init__(self, cause: str, question: Question, file: Path | None = None, signature: str = "") -> None:
        super().__init__(f"{cause} {question.advice}", file)
        self.cause, self.question, self.signature = cause, question, signature


def _within_a_sentence(label: str) -> str:
    """A unit such as N keeps its capital."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def _option(name: str, value: str | float) -> str:
    text = value if isinstance(value, str) else f"{value:g}"
    if not re.fullmatch(r"[\w.,=+-]+", text):
        text = f'"{text}"'
    return f"--{name.replace('_', '-')}{'=' if text.startswith('-') else ' '}{text}"
