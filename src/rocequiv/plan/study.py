"""What a study computes: a `Plan` for each analysis, and what is said of them all."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum
from rocequiv.choice.advice import check_preferred
from rocequiv.plan.datasets import Analysis, analyses, blaming, is_study, settled
from rocequiv.plan.inputs import without_paths
from rocequiv.plan.plan import Plan
from rocequiv.plan.scorers import check_display_names, names_in_run
from rocequiv.plan.study_parts import all_datasets
from rocequiv.settings import Settings, resolve
from rocequiv.store import provenance, software

_CHOICE_OF_FILES = ("draw", "formats", "latex")
# The settings that an analysis's cautions and bundles depend on, and those that the methods text states.
_NEEDED_FOR_POOLING = (
    "tests",
    "alpha",
    "confidence",
    "seed",
    "margin",
    "inference",
    "curves",
    "clustering",
    "names",
    "prefer",
    "report",
    "input",
    "extract",
)


def plan_of(
    overrides: Mapping[str, Any], *, checksum: Callable[[Path], str] = checksum, **how: Any
) -> "Plan | StudyPlan":
    """The plan of a study or of a single run, as the settings say. The arguments are those of `Plan`.

    A table with several classes becomes a study of each class against the rest.
    """
    settings = settled(resolve(overrides), Path.cwd())
    checksum = cache(checksum)
    if not is_study(settings):
        plan = Plan(settings, checksum=checksum, **how)
        if not plan.layout.classes:
            return plan
    return StudyPlan(settings, checksum=checksum, **how)


class StudyPlan:
    """A `Plan` for each analysis of a study, in `plans`. `plan_of` makes one from a user's settings."""

    def __init__(self, settings: Settings, **how: Any) -> None:
        self.settings = settings
        self.analyses = analyses(all_datasets(settings, how["checksum"]), settings["study"]["vary"])
        self.plans = [self._plan(analysis, how) for analysis in self.analyses]
        self._require_two_scorers_in_all_or_none()
        self.environment = self.plans[0].environment
        self.resources = max((plan.resources for plan in self.plans), key=lambda each: each.cells)
        scores = list({score.name: score for plan in self.plans for score in plan.scores}.values())
        check_display_names(settings, scores)
        check_preferred(settings["prefer"], [score.name for score in scores])
        self.figure_style = {
            key: value for key, value in settings["figures"].items() if key not in _CHOICE_OF_FILES
        }
        for key in ("measures", "pair"):
            self.figure_style[key] = names_in_run(self.figure_style[key] or [], scores, f"figures.{key}")

    def _plan(self, analysis: Analysis, how: dict[str, Any]) -> Plan:
        with blaming(f"Data set {analysis.dataset!r}", analysis.dataset):
            plan = Plan(
                resolve(analysis.settings),
                analysis=analysis,
                presents=self.settings["study"]["reports"],
                **how,
            )
            if not plan.is_labelled:
                raise InputError("it has no labels. Give input.gold, or annotate it in a run of its own.")
            if plan.inputs.is_example and self._names_files():
                raise InputError("it names no input.candidates or input.corpus.")
        return plan

    def _require_two_scorers_in_all_or_none(self) -> None:
        """A study of one scorer gives its mean. Beside others, a lone scorer is more likely a mistake."""
        if any(plan.compares for plan in self.plans):
            for analysis, plan in zip(self.analyses, self.plans, strict=True):
                if not plan.compares:
                    raise InputError(
                        f"Data set {analysis.dataset!r}: it offers one score only, but the others compare "
                        "at least two. See measures and input.scores."
                    )

    def _names_files(self) -> bool:
        """A row of the sheet that lacks its file must not quietly become the example."""
        own = (self.settings["study"]["datasets"] or {}).values()
        return any(each.get("input", {}).get(key) for each in own for key in ("candidates", "corpus"))

    def described(self) -> list[dict[str, Any]]:
        """What the step `pool` is given about each analysis."""
        return [
            {
                "name": analysis.name,
                "dataset": analysis.dataset,
                "varied": list(analysis.varied.items()),
                "part": analysis.part,
                "sources": plan.inputs.sources(),
                "report": f"analyses/{analysis.name}/report.html" if plan.presents else "",
                "settings": _for_pooling(plan.settings),
            }
            for analysis, plan in zip(self.analyses, self.plans, strict=True)
        ]

    def record(self) -> dict[str, Any]:
        """All that decides the results, as provenance.json records it."""
        files = {(file["role"], file["path"]): file for plan in self.plans for file in plan.inputs.record()}
        record = provenance.description_of(
            self.settings, list(files.values()), software.versions() | self.environment
        )
        # The record's maps are sorted, and these two decide the analyses' order and names.
        return record | {
            "order": {key: list(self.settings["study"][key] or ()) for key in ("datasets", "vary")}
        }


def _for_pooling(settings: Settings) -> Settings:
    """Files are known by their content and never by their place, so no path is passed on."""
    needed = {key: value for key, value in without_paths(settings).items() if key in _NEEDED_FOR_POOLING}
    needed["extract"]["stop_list"] = bool(settings["extract"]["stop_list"])
    return needed
