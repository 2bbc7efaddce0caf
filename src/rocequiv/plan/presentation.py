"""The stages after the clusters: the combined classifier, figures, LaTeX tables and the report."""

from collections.abc import Callable
from typing import Any

from rocequiv.figures.catalogue import COMBINED_TABLE, LATEX_TABLES, caption, figure_names
from rocequiv.figures.options import FigureOptions
from rocequiv.plan.inputs import Inputs, without_paths
from rocequiv.plan.scorers import PlannedScore, names_in_run
from rocequiv.plan.stage import Stage
from rocequiv.provenance import versions
from rocequiv.settings import Settings

_ANALYSIS = ("tests", "alpha", "confidence", "seed", "margin", "inference", "curves", "clustering")
_IN_REPORT = ("dendrogram", "proximity", "roc")


class Presentation:
    """`stage` makes a Stage from a step, its settings and what lies upstream."""

    def __init__(
        self,
        settings: Settings,
        inputs: Inputs,
        scores: list[PlannedScore],
        stage: Callable[..., Stage],
        clusters: Stage,
    ) -> None:
        analysis = {key: settings[key] for key in _ANALYSIS}
        self._combining = settings["combine"]["enabled"]
        self._folds = settings["combine"]["folds"]
        learning = analysis | {"combine": settings["combine"]}
        self.fold = stage("fold", learning, clusters)
        self.model = stage("model", learning | {"contexts": settings["contexts"]}, clusters)
        self.combine = stage("combine", learning, self.fold)
        self.combined = self.combine.paths("combined.tsv") if self._combining else []
        sources = [clusters, self.combine] if self._combining else [clusters]

        style = dict(settings["figures"])
        for key in ("measures", "pair"):
            style[key] = names_in_run(style[key], scores, f"figures.{key}")
        if FigureOptions.from_config(style).font != FigureOptions().font:
            from rocequiv.figures.drawing import check_font  # loads Matplotlib

            check_font(style["font"])
        self._names = figure_names(style.pop("draw"), settings["tests"])
        self._latex = [*LATEX_TABLES, *[COMBINED_TABLE] * self._combining] if style.pop("latex") else []
        self._formats = style["formats"]
        self.figures = stage("figures", analysis | {"figures": style}, clusters)
        self.latex = stage("latex", analysis, *sources)

        described = {key: settings[key] for key in ("input", "extract", "contexts", "formulas", "combine")}
        about = {
            "inputs": [
                {"role": role, "name": file.path.name, "sha256": file.sha256}
                for role, files in inputs.files.items()
                for file in files
            ],
            "versions": versions(),
            "is_example": inputs.is_example,
        }
        self.report = stage(
            "report", analysis | without_paths(described) | {"about": about}, self.figures, *sources
        )

    @property
    def published(self) -> list[str]:
        figures = [f"figures/{name}.{kind}" for name in self._names for kind in (*self._formats, "tsv")]
        combined = [*self.combine_files(), self.model.path("combined_model.json")] if self._combining else []
        return [
            *self.figures.paths(*figures),
            *self.latex_files(),
            *combined,
            self.report.path("report.html"),
        ]

    def fold_files(self) -> list[str]:
        return [self.fold.path(f"{number}.json") for number in range(1, self._folds + 1)]

    def combine_files(self) -> list[str]:
        return self.combine.paths("combined.tsv", "combined_predictions.tsv", "combined_selections.tsv")

    def other_figure_files(self) -> list[str]:
        """A figure's files but its SVG, which the reports need whatever formats are published."""
        kinds = [kind for kind in (*self._formats, "tsv") if kind != "svg"]
        return [self.figures.path(f"figures/{{figure}}.{kind}") for kind in kinds]

    def figures_in_report(self) -> list[str]:
        return [self.figures.path(f"figures/{name}.svg") for name in _IN_REPORT]

    def figure_key(self, wildcards: Any) -> str:
        return self.figures.key(figure=wildcards.figure)

    def figure_labels(self, wildcards: Any) -> dict[str, str]:
        return {"figure": wildcards.figure, "shows": caption(wildcards.figure)}

    def latex_files(self) -> list[str]:
        return [self.latex.path(f"tables/{name}") for name in self._latex]
