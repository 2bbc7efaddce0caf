"""Data that can be read in two ways: the questions that only the user can answer."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import yaml

from rocequiv._base.errors import InputError
from rocequiv._base.text import joined

_MOST_ROUNDS = 12
_WIDTH = 100
_PLAIN_KEY = re.compile(r"[^\W\d][\w+-]*")
_WORD_OR_PATH = re.compile(r"(\.*/)*[^\W\d][\w./+-]*")


@dataclass(frozen=True)
class Answer:
    """One way to read the data. `meaning` is a short clause, and `settings` maps dotted keys to values."""

    meaning: str
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Question:
    """`cause` says what was found in the data. The likeliest answer comes first.

    In a study, `datasets` names the data sets that raise the question. Its answer applies to those
    alone, unless the question is `shared`.
    """

    cause: str
    answers: Sequence[Answer]
    shared: bool = False
    datasets: Sequence[str] = ()

    def settings_for(self, answer: Answer) -> Mapping[str, Any]:
        """The settings that give this answer, by dotted key."""
        if self.shared or not self.datasets:
            return answer.settings
        return {"study.overrides": {name: nested([answer.settings]) for name in self.datasets}}

    @property
    def likeliest(self) -> Mapping[str, Any]:
        return self.settings_for(self.answers[0])

    @property
    def with_likeliest(self) -> str:
        """The cause and its likeliest answer, as sentences."""
        return f"{self.cause} Likeliest answer: {self.answers[0].meaning}."


class Ambiguous(InputError):
    """The readings of the data would give different conclusions, and the data cannot decide.

    `obstacle` is the message of an error that remains under the likeliest answers.
    """

    def __init__(self, questions: Sequence[Question], obstacle: str = "") -> None:
        super().__init__(questions, obstacle)
        self.questions = list(questions)
        self.obstacle = obstacle

    def in_dataset(self, name: str | None) -> "Ambiguous":
        """The same questions, as raised by one data set of a study."""
        if name is None:
            return self
        return Ambiguous([replace(question, datasets=[name]) for question in self.questions])

    def to_json(self) -> str:
        return json.dumps([asdict(question) for question in self.questions])

    @classmethod
    def from_json(cls, text: str) -> "Ambiguous":
        questions = []
        for fields in json.loads(text):
            answers = [Answer(**answer) for answer in fields.pop("answers")]
            questions.append(Question(answers=answers, **fields))
        return cls(questions)

    def __str__(self) -> str:
        """The form for plain Snakemake and for programs: the answers as YAML."""
        settings = nested(question.likeliest for question in self.questions)
        block = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False, default_flow_style=None)
        return self.message(
            "Add these settings to your configuration:\n" + textwrap.indent(block.rstrip(), "  "),
            lambda _, other: f"set instead  {_as_yaml(nested([other]))[1:-1]}",
        )

    def message(self, remedy: str, swap: Callable[[Mapping[str, Any], Mapping[str, Any]], str]) -> str:
        """The causes, the `remedy` that gives the likeliest answers, and the other answers.

        `swap` says how to get from the likeliest answer's settings to those of another.
        """
        lines = ["The data can be read in more than one way, and the results would differ.", ""]
        others = []
        for number, question in enumerate(self.questions, start=1):
            place = ""
            if question.datasets:
                noun = "Data set" if len(question.datasets) == 1 else "Data sets"
                place = f"{noun} {joined(map(repr, question.datasets))}: "
            text = f"{number}. {place}{question.with_likeliest}"
            lines += textwrap.wrap(
                text, _WIDTH, subsequent_indent="   ", break_long_words=False, break_on_hyphens=False
            )
            for answer in question.answers[1:]:
                how = swap(question.likeliest, question.settings_for(answer))
                others += [f"{number}. If {answer.meaning},", f"   {how}"]
        lines += ["", remedy]
        if others:
            lines += ["", "Other answers:", *others]
        if self.obstacle:
            lines += ["", f"With the likeliest answers, this problem remains: {self.obstacle}"]
        return "\n".join(lines)


def followed_up(first: Ambiguous, attempt: Callable[[list[Mapping[str, Any]]], object]) -> Ambiguous:
    """The questions of `first`, and all further ones that their likeliest answers lead to.

    `attempt` reads the data again under the given answers.
    """
    questions = list(first.questions)
    for _ in range(_MOST_ROUNDS):
        try:
            attempt([question.likeliest for question in questions])
        except Ambiguous as further:
            known = [question.likeliest for question in questions]
            new = [question for question in further.questions if question.likeliest not in known]
            if new:
                questions += new
                continue
        except InputError as error:
            return Ambiguous(questions, str(error))
        break
    return Ambiguous(questions)


def nested(layers: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Settings by dotted key as one nested map."""
    result: dict[str, Any] = {}
    for settings in layers:
        for dotted, value in settings.items():
            _insert(result, dotted.split("."), value)
    return result


def _insert(target: dict[str, Any], path: list[str], value: Any) -> None:
    if isinstance(value, Mapping) and value:
        for key, inner in value.items():
            _insert(target, [*path, key], inner)
        return
    for key in path[:-1]:
        target = target.setdefault(key, {})
    target[path[-1]] = value


def as_options(settings: Mapping[str, Any]) -> list[str]:
    """The command-line arguments that give these settings. They still need the shell's quoting."""
    words = []
    for key, value in settings.items():
        while isinstance(value, Mapping) and len(value) == 1 and all(map(_PLAIN_KEY.fullmatch, value)):
            ((name, value),) = value.items()
            key = f"{key}.{name}"
        words += ["--set", f"{key}={_as_yaml(value)}"]
    return words


def _as_yaml(value: Any) -> str:
    """One line of YAML, with quotes around any text that could be read as something else."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_as_yaml(key)}: {_as_yaml(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_as_yaml, value)) + "]"
    if isinstance(value, str) and _WORD_OR_PATH.fullmatch(value) and yaml.safe_load(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False)
