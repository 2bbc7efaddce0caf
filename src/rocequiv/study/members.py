"""The analyses that a study pools, whether the workflow has just made them or they were finished before."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rocequiv._base.files import digest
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
    part : if its data set is a part of a table: that `table`'s name, the values `where` it lies, and the
        `class` that it sets against the rest
    """

    name: str
    dataset: str
    open: Callable[[], Results]
    varied: list[tuple[str, str]] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    report: str = ""
    origin: str | None = None
    part: dict[str, Any] | None = None

    @cached_property
    def content(self) -> Content:
        return Content.of(self.open())

    @property
    def shared_rows(self) -> str | None:
        """The classes of a table have the same text here, since they have the same rows."""
        if self.part is None or self.part["class"] is None:
            return None
        return digest([self.sources, self.part["table"], self.part["where"]])


@dataclass(frozen=True)
class LeftOut:
    """An analysis that has too little to compare."""

    name: str
    dataset: str
    reason: str
