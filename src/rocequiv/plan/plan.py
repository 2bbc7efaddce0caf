"""What one analysis computes, worked out from its settings and the first rows of its input."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum
from rocequiv.choice.advice import check_preferred
from rocequiv.choice.criteria import criterion
from rocequiv.equivalence.registry import tests_for_weights
from rocequiv.figures import COMBINED_TABLE, LATEX_TABLES, FigureOptions, figure_names
from rocequiv.inputs.intake import carried_columns
from rocequiv.plan.contents import contents_of
from rocequiv.plan.datasets import Analysis
from rocequiv.plan.inputs import Inputs, with_absolute_paths
from rocequiv.plan.pair_jobs import PairJobs
from rocequiv.plan.resources import Resources
from rocequiv.plan.scorers import check_display_names, id_in, names_in_run, plan_scores, supported
from rocequiv.settings import Settings
from rocequiv.store import provenance, software


class Plan:
    """Raises InputError for bad settings, and for bad input that shows in a file's first rows.

    Parameters
    ----------
    settings : complete and checked. `plan_of` makes a plan from a user's settings
    on_cluster : whether jobs are submitted. A function is asked only once the jobs are being listed
    cores : how many jobs a local run works on at once
    analysis : its place in a study
    presents : whether it has figures and a report of its own
    """

    def __init__(
        self,
        settings: Settings,
        *,
        on_cluster: bool | Callable[[], bool] = False,
        cores: int = 1,
        in_conda: bool = False,
        checksum: Callable[[Path], str] = checksum,
        analysis: Analysis | None = None,
        presents: bool = True,
    ) -> None:
        settings = with_absolute_paths(settings, Path.cwd())
        self.settings = settings
        self.analysis = analysis
        self._on_cluster = on_cluster
        self._cores = cores
        self.environment = software.environment(in_conda)

        self.inputs = Inputs(settings, checksum)
        self.has_corpus = bool(self.inputs.files["corpus"])
        self.carried = carried_columns(settings)
        self.layout, bigrams = contents_of(settings, self.inputs)
        self.is_labelled = self.layout.has_labels
        self.annotators = self.layout.annotators

        if analysis:
            settings["measures"] = supported(settings, self.layout, bigrams)
        self.scores, self.left_out = plan_scores(settings, self.layout, bigrams)
        self.by_token = {score.token: vars(score) for score in self.scores}
        self.tests_left_out: dict[str, str] = {}
        if self.layout.has_sampling_weights:
            settings["tests"], self.tests_left_out = tests_for_weights(settings["tests"])
        self.tests: list[str] = settings["tests"]
        self.resources = Resources(settings, self.inputs, len(self.scores))

        self.compares = self.is_labelled and len(self.scores) > 1
        self.presents = self.compares and presents
        self.combines = self.compares and settings["combine"]["enabled"]
        self._check()
        self._plan_figures()

    def _check(self) -> None:
        if self.is_labelled and not self.scores:
            raise InputError("There is no measure or score column to compare. See measures and input.scores.")
        for name in self.settings["criteria"]:
            criterion(name)
        if self.combines and self.settings["combine"]["folds"] > self.resources.rows:
            raise InputError("combine.folds: there are more folds than candidates.")
        if not self.analysis:  # a study checks these against the scorers of all its analyses
            check_display_names(self.settings, self.scores)
            check_preferred(self.settings["prefer"], [score.name for score in self.scores])

    def _plan_figures(self) -> None:
        if self.analysis:
            self._keep_own_measures(self.settings["figures"])
        style = dict(self.settings["figures"])
        for key in ("measures", "pair"):
            style[key] = names_in_run(style[key] or [], self.scores, f"figures.{key}")
        options = FigureOptions.from_config(style)
        if {"png", "tiff"} & set(style.pop("formats")):
            options.require_room_for_png()
        if options.font != FigureOptions.font:
            from rocequiv.figures.fonts import check_font  # loads Matplotlib

            check_font(options.font)
        self.figures = figure_names(style.pop("draw"), self.tests)
        self.latex: list[str] = []
        if style.pop("latex"):
            self.latex += LATEX_TABLES
            if self.combines:
                self.latex.append(COMBINED_TABLE)
        self.figure_style = style

    def _keep_own_measures(self, style: dict[str, Any]) -> None:
        """A study's figures may name measures that this analysis does not have."""
        for key, fewest in (("measures", 1), ("pair", 2)):
            named = style[key] or []
            own = [name for name in named if id_in(name, self.scores)]
            if len(own) < len(named):
                style[key] = own if len(own) >= fewest else None

    @cached_property
    def pairs(self) -> PairJobs:
        return PairJobs(self.scores, self._pairs_per_job(), self.resources.scorers_held)

    def _pairs_per_job(self) -> int:
        wanted = self.settings["pairs_per_job"]
        if isinstance(wanted, int):
            return wanted
        on_cluster = self._on_cluster() if callable(self._on_cluster) else self._on_cluster
        if on_cluster:
            return self.resources.block_on_a_cluster()
        return self.resources.block_on_cores(self._cores) if wanted == "auto" else 1

    @property
    def is_narrowed(self) -> bool:
        """Whether settings choose the rows, so that too few of a class need not be the file's fault."""
        reading = self.settings["input"]
        drops_rows = reading["missing"] != "lowest" and bool(self.layout.scores)
        return self.has_corpus or bool(reading["where"]) or drops_rows

    def record(self) -> dict[str, Any]:
        """All that decides the results, as provenance.json records it."""
        versions = software.versions() | self.environment
        return provenance.description_of(self.settings, self.inputs.record(), versions)
