"""Every setting of a run. Most are defined beside the code that reads them, and only gathered here."""

from dataclasses import MISSING, Field, dataclass, fields
from functools import cache
from typing import Annotated, Any, Literal

import pydantic
from typing_extensions import NotRequired, TypedDict  # noqa: UP035

from rocequiv._base.options import (
    RULES,
    Count,
    Direction,
    Factor,
    Flag,
    Names,
    Share,
    Text,
    plain,
    setting,
    shape,
)
from rocequiv.choice.criteria import DEFAULT_CRITERIA
from rocequiv.clustering.options import ClusterOptions
from rocequiv.combine.options import CombineOptions
from rocequiv.corpus.options import ExtractOptions
from rocequiv.equivalence import METHODS, TestOptions
from rocequiv.equivalence.effects import DEFAULT_MARGIN
from rocequiv.equivalence.multiplicity import ALPHA
from rocequiv.figures.options import FigureOptions, FileSettings
from rocequiv.inputs.annotation.options import AnnotationOptions
from rocequiv.measures import ContextSettings
from rocequiv.roc.summary import CurveOptions
from rocequiv.study.options import StudyOptions
from rocequiv.tables import TableOptions


def _distinct(values: list[str]) -> list[str]:
    if len(set(values)) < len(values):
        raise ValueError("a list without repeats")
    return values


def _some_of(*choices: str) -> Any:
    return Annotated[list[Literal[choices]], pydantic.Field(min_length=1), pydantic.AfterValidator(_distinct)]  # type: ignore[valid-type]


_Distinct = pydantic.AfterValidator(_distinct)
_Name = Annotated[str, pydantic.Field(pattern=r"^[\w.@+,-]+$")]


@pydantic.with_config(RULES)
class Formula(TypedDict):
    formula: str
    direction: NotRequired[Direction | None]


@dataclass
class _Run:
    measures: Names = setting(
        ("pecina", "log_dice", "npmi", "delta_p_y_given_x", "lrc"), "Ids, aliases and sets."
    )
    formulas: dict[str, Formula | str] = setting(dict, "Your own measures, by name.")
    tests: _some_of(*METHODS) = setting(METHODS[:4], "The tests that each pair gets; the first leads.")  # type: ignore[valid-type]
    dependence: Text | Annotated[list[Text], pydantic.Field(min_length=1, max_length=2), _Distinct] = setting(
        "auto", "auto, none, or one or two columns whose equal values mark dependent rows."
    )
    criteria: Annotated[Names, pydantic.Field(min_length=1), _Distinct] = setting(
        DEFAULT_CRITERIA, "What measures are ranked by; the first leads."
    )
    breakdown: Text | Annotated[list[Text], _Distinct] = setting(
        "auto", "auto, none, or the columns within whose levels the measures are ranked again."
    )
    prefer: Annotated[list[Text], _Distinct] | None = setting(
        None, "The measures to recommend when they are as good as the leader; by default the well-known ones."
    )
    names: dict[str, Text] = setting(dict, "What figures, LaTeX and the report call a measure, by its id.")
    alpha: Share = setting(ALPHA, "The level at which the tree is cut.")
    margin: Share = setting(DEFAULT_MARGIN, "The area between two curves below which they are equivalent.")
    pairs_per_job: Count | Literal["auto"] | None = setting(
        None, "The pairs in a job; by default 1, or auto on a cluster."
    )


@dataclass
class _Files:
    candidates: Text | None = setting(None, "The table of candidates.")
    contexts: Text | None = setting(None, "Context counts from an earlier extraction.")
    corpus: Text | Annotated[list[Text], pydantic.Field(min_length=1)] | None = setting(
        None, "Corpus files or globs."
    )
    gold: Text | None = setting(None, "A list of true collocations or of labelled candidates.")
    score_files: Text | list[Text] | None = setting(
        None, "Files or globs of further scores, joined by words or id."
    )
    files_are: Literal["auto", "models", "datasets"] = setting(
        "auto", "Whether several files on the command line are models of the same cases, or data sets."
    )


@dataclass
class _Report:
    ids: Flag = setting(False, "Whether the page shows the ids of rows and units, and not line numbers.")


@dataclass
class _Hpc:
    account: _Name | int | None = setting(None, "The account to charge.")
    partition: _Name | None = setting(None, "The partition or queue.")
    jobs: Count = setting(50, "Submissions at a time.")
    minutes_per_job: Factor = setting(5, "The work in a block of pairs.", lt=1e9)
    max_memory_mb: Count | None = setting(None, "The most memory that a job asks for.")
    max_minutes: Count | None = setting(None, "The most time that a job asks for.")


def _settings(*classes: Any) -> list[Field]:
    return [each for options in classes for each in fields(options) if each.metadata]


_SHARED = [each for each in _settings(TestOptions) if each.name in ("confidence", "seed")]
TOP_LEVEL = [*_settings(_Run), *_SHARED]
SECTIONS = {
    "input": _settings(_Files, TableOptions),
    "extract": _settings(ExtractOptions),
    "annotation": _settings(AnnotationOptions),
    "contexts": _settings(ContextSettings),
    "inference": [each for each in _settings(TestOptions) if each not in _SHARED],
    "curves": _settings(CurveOptions),
    "clustering": _settings(ClusterOptions),
    "figures": _settings(FileSettings, FigureOptions),
    "report": _settings(_Report),
    "combine": _settings(CombineOptions),
    "study": _settings(StudyOptions),
    "hpc": _settings(_Hpc),
}


def defined_defaults() -> dict[str, Any]:
    def of(settings: list[Field]) -> dict[str, Any]:
        return {each.name: {} if each.default is MISSING else plain(each.default) for each in settings}

    return {name: of(settings) for name, settings in SECTIONS.items()} | of(TOP_LEVEL)


@cache
def configuration() -> pydantic.TypeAdapter:
    """Checks any part of a configuration."""
    keys = {name: shape(name, settings) for name, settings in SECTIONS.items()}
    keys |= shape("run", TOP_LEVEL).__annotations__
    keys["pathvars"] = Annotated[dict[str, str], pydantic.Field(description="Snakemake's path variables.")]
    return pydantic.TypeAdapter(pydantic.with_config(RULES)(TypedDict("rocequiv", keys, total=False)))  # type: ignore[operator]
