"""What one analysis computes, worked out from its settings and the first rows of its input."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum
from rocequiv.choice.criteria import criterion
from rocequiv.figures import COMBINED_TABLE, LATEX_TABLES, FigureOptions, figure_names
from rocequiv.inputs.intake import carried_columns
from rocequiv.plan.datasets import Analysis
from rocequiv.plan.inputs import Inputs, with_absolute_paths
from rocequiv.plan.offer import offer
from rocequiv.plan.pair_jobs import PairJobs
from rocequiv.plan.resources import Resources
from rocequiv.plan.scorers import check_display_names, id_in, names_in_run, plan_scores, supported
from rocequiv.settings import resolve
from rocequiv.store import provenance, software


class Plan:
    """Raises InputError for bad settings, and for bad input that shows in a file's first rows.

    A function for `on_cluster` is asked once the jobs are listed. `analysis` places this one in a study.
    """

    def __init__(
        self,
        overrides: Mapping[str, Any],
        *,
        on_cluster: bool | Callable[[], bool] = False,
        in_conda: bool = False,
        checksum: Callable[[Path], str] = checksum,
        analysis: Analysis | None = None,
        presents: bool = True,
    ) -> None:
        self.settings = settings = with_absolute_paths(resolve(overrides), Path.cwd())
        self.analysis, self._on_cluster = analysis, on_cluster
        self.inputs, self.environment = Inputs(settings, checksum), software.environment(in_conda)
        self.has_corpus = bool(self.inputs.files["corpus"])
        self.carried = carried_columns(settings)
        layout, bigrams = offer(settings, self.inputs)
        self.layout = layout
        self.is_labelled, self.annotators = layout.has_labels, layout.annotators
        if analysis:
            settings["measures"] = supported(settings, layout, bigrams)
        self.scores, self.left_out = plan_scores(settings, layout, bigrams)
        if self.is_labelled and not self.scores:
            raise InputError("There is no measure or score column to compare. See measures and input.scores.")
        self.by_token = {score.token: vars(score) for score in self.scores}
        self.resources = Resources(settings, self.inputs, len(self.scores))
        self.tests: list[str] = settings["tests"]
        for name in settings["criteria"]:
            criterion(name)
        self.compares = self.is_labelled and len(self.scores) > 1
        self.presents = self.compares and presents
        self.combines = self.compares and settings["combine"]["enabled"]
        if self.combines and settings["combine"]["folds"] > self.resources.rows:
            raise InputError("combine.folds: there are more folds than candidates.")
        if analysis:
            self._keep_own_measures(settings["figures"])
        else:
            check_display_names(settings, self.scores)
        self._plan_figures(dict(settings["figures"]))

    @cached_property
    def pairs(self) -> PairJobs:
        on_cluster = self._on_cluster() if callable(self._on_cluster) else self._on_cluster
        size: Any = self.settings["pairs_per_job"] or ("auto" if on_cluster else 1)
        size = self.resources.automatic_block() if size == "auto" else size
        return PairJobs(self.scores, size, self.resources.scorers_held)

    @property
    def is_narrowed(self) -> bool:
        """Whether settings choose the rows, so that too few of a class need not be the file's fault."""
        reading = self.settings["input"]
        return self.has_corpus or bool(reading["where"]) or reading["missing"] == "drop"

    def _keep_own_measures(self, style: dict[str, Any]) -> None:
        """The study has checked these against all its measures."""
        for key, least in (("measures", 1), ("pair", 2)):
            own = [name for name in style[key] or () if id_in(name, self.scores)]
            if len(own) < len(style[key] or ()):
                style[key] = own if len(own) >= least else None

    def record(self) -> dict[str, Any]:
        """All that decides the results, as provenance.json records it."""
        return provenance.question(
            self.settings, self.inputs.record(), software.versions() | self.environment
        )

    question = record

    def _plan_figures(self, style: dict[str, Any]) -> None:
        for key in ("measures", "pair"):
            style[key] = names_in_run(style[key] or [], self.scores, f"figures.{key}")
        options = FigureOptions.from_config(style)
        if "png" in style.pop("formats"):
            options.require_room_for_png()
        if options.font != FigureOptions.font:
            from rocequiv.figures.drawing import check_font  # loads Matplotlib

            check_font(options.font)
        self.figures = figure_names(style.pop("draw"), self.tests)
        self.latex = [*LATEX_TABLES, *[COMBINED_TABLE] * self.combines] if style.pop("latex") else []
        self.figure_style = style
