"""The stages of one run, worked out from its settings and the first rows of its input."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rocequiv import provenance
from rocequiv.errors import InputError
from rocequiv.folder import published_name
from rocequiv.measures import ContextSettings
from rocequiv.plan.inputs import Inputs, with_absolute_paths, without_paths
from rocequiv.plan.pair_jobs import PairJobs
from rocequiv.plan.presentation import Presentation
from rocequiv.plan.resources import Resources
from rocequiv.plan.scorers import bigrams_in, plan_scores
from rocequiv.plan.stage import Stage, digest
from rocequiv.settings import Settings, resolve
from rocequiv.tables import Layout, TableOptions, peek, read_candidates

MEASURE_TABLES = (
    "scores.tsv",
    "measures.tsv",
    "operating_points.tsv",
    "n_best.tsv",
    "bands.tsv",
    "summary.json",
)
TREE_FILES = ("proximity.tsv", "clusters.tsv", "tree.nwk", "tree_log10.nwk", "tree.json")


class Plan:
    """Raises InputError for bad settings, and for bad input that shows in a file's first rows.

    Each attribute named after a rule is its `Stage`. `published` lists the files that the run leaves in
    the results folder, as they lie under work/.
    """

    def __init__(
        self,
        overrides: Mapping[str, Any],
        *,
        on_cluster: bool = False,
        in_conda: bool = False,
        checksum: Callable[[Path], str] = provenance.checksum,
    ) -> None:
        self.settings = settings = with_absolute_paths(resolve(overrides), Path.cwd())
        if on_cluster and "pairs_per_job" not in overrides and settings["pairs_per_job"] == 1:
            settings["pairs_per_job"] = "auto"
        self.inputs = Inputs(settings, checksum)
        self.has_corpus = bool(self.inputs.files["corpus"])
        ContextSettings.from_config(settings["contexts"])
        layout, bigrams = self._peek()
        self.is_labelled = layout.has_labels
        self.scores, self.left_out = plan_scores(settings, layout, bigrams)
        if self.is_labelled and not self.scores:
            raise InputError("There is no measure or score column to compare. See measures and input.scores.")
        self._score_of = {score.token: score for score in self.scores}
        self.resources = Resources(settings, self.inputs, len(self.scores))
        self._software = provenance.software(in_conda)
        self._stages: list[Stage] = []
        self._plan_reading()
        self._plan_analysis()
        self.shown = Presentation(settings, self.inputs, self.scores, self._stage, self.cluster)
        self._plan_publication()

    def _has(self, role: str) -> bool:
        return bool(self.inputs.files[role])

    def _pick(self, *keys: str) -> Settings:
        return {key: self.settings[key] for key in keys}

    def _stage(self, step: str, settings: Mapping[str, Any], *upstream: Stage) -> Stage:
        self._stages.append(Stage(step, settings, self._software, upstream))
        return self._stages[-1]

    def _peek(self) -> tuple[Layout, str | None]:
        """What the input offers, and the kind of bigram in its contexts if it has any."""
        options = TableOptions.from_config(self.settings["input"])
        if self.has_corpus:
            from rocequiv.corpus import ExtractOptions, peek_corpus

            found = peek_corpus(
                self.inputs.paths("corpus"), ExtractOptions.from_config(self.settings["extract"])
            )
            if options.scores:
                raise InputError("input.scores names columns of a table, but the input is a corpus.")
            return Layout(
                has_counts=True, has_labels=found.has_annotation or self._has("gold"), scores={}
            ), found.bigrams
        table = self.inputs.paths("candidates")[0]
        layout = peek(table, options)
        if not (layout.has_labels or self._has("gold")):
            read_candidates(table, options)  # says how to give labels
        return replace(layout, has_labels=True), bigrams_in(*self.inputs.paths("contexts"))

    def _plan_reading(self) -> None:
        table, extract = without_paths(self._pick("input", "extract")).values()
        self._corpus_files = {digest(file.identity): file for file in self.inputs.files["corpus"]}
        reading = {}
        if self.has_corpus:
            from rocequiv.corpus import ExtractOptions

            reading = ExtractOptions.from_config(extract).reading()
        self.index = self._stage("index", {"extract": reading})
        files = self.inputs.identities("corpus", "gold", "stop_list")
        self.extract = self._stage(
            "extract", {"extract": extract, "input": table, "files": files}, self.index
        )
        if self.has_corpus:
            self.ingest = self._stage("ingest", {}, self.extract)
        else:
            files = self.inputs.identities("candidates", "gold", "contexts")
            self.ingest = self._stage("ingest", {"input": table, "files": files})
        files = {} if self.has_corpus else self.inputs.identities("contexts")
        self.contexts = self._stage("contexts", self._pick("contexts") | {"files": files}, self.ingest)
        self.score = self._stage("score", {}, self.ingest)

    def _plan_analysis(self) -> None:
        settings, tests = self.settings, self.settings["tests"]
        resampling = self._pick("confidence", "seed") | {"resamples": settings["inference"]["resamples"]}
        self.curve = self._stage("curve", resampling | self._pick("curves"), self.score)
        testing = self._pick("inference", "confidence", "seed") | {"tests": sorted(tests)}
        self.pair = PairJobs(self._stage("pair", testing, self.curve), self.curve, self.scores)
        listed = {"measures": [vars(score) for score in self.scores], "left_out": self.left_out}
        self.sheet = self._stage("sheet", listed, self.score)
        self.tabulate = self._stage("tabulate", listed, self.curve)
        deciding = self._pick("tests", "alpha", "margin") | {"adjust": settings["clustering"]["adjust"]}
        self.gather = self._stage("gather", deciding, self.pair.stage, self.tabulate)
        self.cluster = self._stage("cluster", self._pick("tests", "alpha", "clustering"), self.gather)
        self.measure_tables = self.tabulate.paths(*MEASURE_TABLES)
        self.tree_files = self.cluster.paths(
            *TREE_FILES[:2], *(f"by_test/{test}/{name}" for test in tests for name in TREE_FILES)
        )
        self.score_tables = [
            self.ingest.path("candidates.tsv"),
            *self.tabulate.paths("scores.tsv", "measures.tsv", "summary.json"),
        ]
        self.tables = [
            self.ingest.path("candidates.tsv"),
            *self.measure_tables,
            self.gather.path("pairs.tsv"),
            *self.tree_files,
        ]

    def _plan_publication(self) -> None:
        candidates = self.ingest.path("candidates.tsv")
        if not self.is_labelled:
            self.published = [candidates, *self.sheet.paths("to_annotate.tsv", "to_annotate.xlsx")]
        elif len(self.scores) == 1:
            self.published = [candidates, *self.measure_tables]
        else:
            self.published = [*self.tables, *self.shown.published]
        self.published += self.extract.paths("contexts.npz") if self.has_corpus else []
        self.results = [*map(published_name, self.published), "provenance.json"]
        record = provenance.record(self.settings, self.inputs.record(), self._software, self.results)
        self.publish = Stage("publish", {"provenance": record}, self._software, self._stages)
        self.stamp = self.publish.path("done")

    def corpus_file(self, wildcards: Any) -> list[str]:
        return [str(self._corpus_files[wildcards.file].path)] if self.inputs.declared("corpus") else []

    def index_key(self, wildcards: Any) -> str:
        file = self._corpus_files[wildcards.file]
        undeclared = {} if self.inputs.declared("corpus") else {"corpus": [str(file.path)]}
        return self.index.key(file=file.identity, undeclared=undeclared)

    def index_files(self) -> list[str]:
        return [self.index.path(f"{digest(file.identity)}.npz") for file in self.inputs.files["corpus"]]

    def score_files(self) -> list[str]:
        return [self.score.path(f"{score.token}.npy") for score in self.scores]

    def curve_files(self) -> list[str]:
        return [self.curve.path(f"{score.token}.npz") for score in self.scores]

    def pair_files(self, _wildcards: Any = None) -> list[str]:
        size = self.settings["pairs_per_job"]
        return self.pair.outputs(self.resources.automatic_block() if size == "auto" else size)

    def score_source(self, wildcards: Any) -> str:
        from_contexts = self._score_of[wildcards.measure].kind == "contexts"
        return self.contexts.path("scores.npz") if from_contexts else self.ingest.path("columns.npz")

    def score_key(self, wildcards: Any) -> str:
        return self.score.key(**vars(self._score_of[wildcards.measure]))

    def curve_key(self, wildcards: Any) -> str:
        return self.curve.key(
            measure=wildcards.measure, direction=self._score_of[wildcards.measure].direction
        )
