"""Data that can be read in two ways: the questions that only the user can answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rocequiv._base.errors import InputError


@dataclass(frozen=True)
class Answer:
    """One way to read the data. `settings` maps dotted keys to values."""

    meaning: str
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Question:
    """`cause` says what was found in the data. The likeliest answer comes first."""

    cause: str
    answers: Sequence[Answer]


class Ambiguous(InputError):
    """The readings of the data would give different conclusions, and the data cannot decide."""

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(questions)
        self.questions = list(questions)

    def __str__(self) -> str:
        lines = []
        for question in self.questions:
            lines.append(question.cause)
            for answer in question.answers:
                settings = ", ".join(f"{key}: {value}" for key, value in answer.settings.items())
                lines.append(f"  {answer.meaning}: set {settings}")
        return "\n".join(lines)
