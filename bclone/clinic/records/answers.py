"""Reading a file with a therapist's answers, and keeping them for the next file of its kind."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from bclone.traces.errors import InputError
from bclone.traces.reader import Reading, read
from bclone.traces.reading.questions import Answer, Question, UnclearError
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.records import read_record, write_record

#: The `options` of one of a question's answers, or a typed number. So nothing but what was offered can be set.
Reply = str | float


class Asked(NamedTuple):
    question: Question
    #: Both are None while the file cannot be read without an answer.
    answer: Answer | None
    by: Literal["assumed", "answered", "kept"] | None

    @property
    def reply(self) -> Reply | None:
        if self.answer is None:
            return None
        return self.answer.settings.get(self.question.number, "") if self.question.number else self.answer.options


class Attempt(NamedTuple):
    outcome: Reading | InputError
    #: Also those that an answer has settled, which the reader then asks no more.
    asked: list[Asked]
    kind: str


class _Kept(BaseModel):
    format: int = 1
    #: By the kind of file, and then by the question's key.
    kinds: dict[str, dict[str, Reply]] = {}


@dataclass(frozen=True)
class KeptAnswers:
    path: Path

    def of(self, kind: str) -> dict[str, Reply]:
        return self._kinds().get(kind, {})

    def keep(self, kind: str, asked: Sequence[Asked]) -> None:
        """Only what a person said about the device. What was assumed stays an assumption."""
        said = [each for each in asked if each.by == "answered" and each.question.lasting]
        if kind and (new := {each.question.key: each.reply for each in said if each.reply is not None}):
            write_record(_Kept(kinds=self._kinds() | {kind: self.of(kind) | new}), self.path)

    def add_missing(self, other: "KeptAnswers") -> None:
        own = self._kinds()
        if (merged := own | {kind: said | own.get(kind, {}) for kind, said in other._kinds().items()}) != own:
            write_record(_Kept(kinds=merged), self.path)

    def _kinds(self) -> dict[str, dict[str, Reply]]:
        try:
            return read_record(_Kept, self.path).kinds
        except InputError:  # Missing or damaged, which only means being asked again.
            return {}


def read_answered(file: Path, replies: Mapping[str, Reply], kept: KeptAnswers) -> Attempt:
    """One answer may raise the next question, so the file is read until no open one has a reply."""
    settings, kind = ImportSettings(), ""
    settled: dict[str, Asked] = {}
    while True:
        outcome, questions, signature = _read(file, settings)
        kind = kind or (signature and hashlib.sha256(signature.encode()).hexdigest()[:16])
        asked = [_asked(question, replies, kept.of(kind)) for question in questions if question.key not in settled]
        answered = {
            each.question.key: each for each in asked if each.by in ("answered", "kept") or each.question.advised
        }
        if not answered:
            return Attempt(outcome, [*settled.values(), *asked], kind)
        settled |= answered
        for each in answered.values():
            settings = settings.answered(each.answer.settings if each.answer else {})


def _read(file: Path, settings: ImportSettings) -> tuple[Reading | InputError, list[Question], str]:
    try:
        reading = read(file, settings, for_sway=True)
    except UnclearError as error:
        answers = error.question.answers
        # Every answer may be untrue. This one sets nothing, so the file stays refused.
        way_out = Answer(f"{'None of these' if len(answers) > 1 else 'No'}, or I do not know", {})
        return error, [replace(error.question, answers=[*answers, way_out])], error.signature
    except InputError as error:
        return error, [], ""
    return reading, reading.questions, reading.signature


def _asked(question: Question, replies: Mapping[str, Reply], kept: Mapping[str, Reply]) -> Asked:
    if answer := _answer(question, replies.get(question.key)):
        return Asked(question, answer, "answered")
    if question.lasting and (answer := _answer(question, kept.get(question.key))):
        return Asked(question, answer, "kept")
    if question.assumed is None:
        return Asked(question, None, None)
    return Asked(question, question.advised or question.answers[question.assumed], "assumed")


def _answer(question: Question, reply: Reply | None) -> Answer | None:
    if question.number and isinstance(reply, float | int):
        typed = Answer(f"{reply:g}", {question.number: reply})
        return next((each for each in question.answers if each.settings == typed.settings), typed)
    return next((each for each in question.answers if each.options == reply), None)
