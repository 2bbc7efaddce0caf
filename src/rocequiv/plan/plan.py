"""What one analysis computes, worked out from its settings and the first rows of its input."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from rocequiv import provenance, software
from rocequiv.choice.criteria import criterion
from rocequiv.errors import InputError
from rocequiv.figures import COMBINED_TABLE, LATEX_TABLES, FigureOptions, figure_names
from rocequiv.files import checksum
from rocequiv.intake import carried_columns
from rocequiv.measures.registry import REGISTRY
from rocequiv.plan.inputs import Inputs, with_absolute_paths
from rocequiv.plan.offer import offer
from rocequiv.plan.pair_jobs import PairJobs
from rocequiv.plan.resources import Resources
from rocequiv.plan.scorers import names_in_run, plan_scores
from rocequiv.settings import resolve


class Plan:
    """Raises InputError for bad settings, and for bad input that shows in a file's first rows."""

    def __init__(
        self,
        overrides: Mapping[str, Any],
        *,
        on_cluster: bool = False,
        in_conda: bool = False,
        checksum: Callable[[Path], str] = checksum,
    ) -> None:
        self.settings = settings = with_absolute_paths(resolve(overrides), Path.cwd())
        self.inputs, self.environment = Inputs(settings, checksum), software.environment(in_conda)
        self.has_corpus = bool(self.inputs.files["corpus"])
        self.carried = carried_columns(settings)
        layout, bigrams = offer(settings, self.inputs)
        self.is_labelled, self.annotators = layout.has_labels, layout.annotators
        self.scores, self.left_out = plan_scores(settings, layout, bigrams)
        if self.is_labelled and not self.scores:
            raise InputError("There is no measure or score column to compare. See measures and input.scores.")
        self.by_token = {score.token: vars(score) for score in self.scores}
        self.resources = Resources(settings, self.inputs, len(self.scores))
        size: Any = settings["pairs_per_job"] or ("auto" if on_cluster else 1)
        self.pairs = PairJobs(self.scores, self.resources.automatic_block() if size == "auto" else size)
        self.tests: list[str] = settings["tests"]
        for name in settings["criteria"]:
            criterion(name)
        self.compares = self.is_labelled and len(self.scores) > 1
        self.combines = self.compares and settings["combine"]["enabled"]
        if self.combines and settings["combine"]["folds"] > self.resources.rows:
            raise InputError("combine.folds: there are more folds than candidates.")
        self._plan_figures(dict(settings["figures"]))

    def question(self) -> dict[str, Any]:
        """All that decides the results, as provenance.json records it."""
        return provenance.question(
            self.settings, self.inputs.record(), software.versions() | self.environment
        )

    def _plan_figures(self, style: dict[str, Any]) -> None:
        for key in ("measures", "pair"):
            style[key] = names_in_run(style[key] or [], self.scores, f"figures.{key}")
        for name in self.settings["names"]:
            if name not in REGISTRY:  # a shared file of names may cover measures that this run lacks
                names_in_run([name], self.scores, "names")
        options = FigureOptions.from_config(style)
        if "png" in style.pop("formats"):
            options.require_room_for_png()
        if options.font != FigureOptions.font:
            from rocequiv.figures.drawing import check_font  # loads Matplotlib

            check_font(options.font)
        self.figures = figure_names(style.pop("draw"), self.tests)
        self.latex = [*LATEX_TABLES, *[COMBINED_TABLE] * self.combines] if style.pop("latex") else []
        self.figure_style = style
