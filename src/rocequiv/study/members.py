"""The analyses that a study pools, whether the workflow has just made them or they were finished before."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from rocequiv.results import Results
from rocequiv.study.content import Content


@dataclass
class Member:
    """One analysis of a study.

    Attributes
    ----------
    open : gives its results anew each time, so that a large study never holds all scores at once
    varied : each varied setting, with its value as text
    sources : the checksums of its table or corpus
    report : the path of its page within the study's folder, or "" if it has none
    origin : analyses with the same origin belong to one data set; None if only the content can tell
    """

    name: str
    dataset: str
    open: Callable[[], Results]
    varied: list[tuple[str, str]] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    report: str = ""
    origin: str | None = None

    @cached_property
    def content(self) -> Content:
        return Content.of(self.open())


@dataclass(frozen=True)
class LeftOut:
    """An analysis that has too little to compare."""

    name: str
    dataset: str
    reason: str
