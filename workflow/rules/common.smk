# Above each rule stands its stage, which lists the settings that the rule reads. A stage works in
# work/NAME-DIGEST, and an input written NAME-* lies in the folder of that stage in the same analysis.
# Those inputs are the whole job graph. `run` is one analysis, a rocequiv.plan.Plan. A study has many.
import inspect
import re
import sys
from pathlib import Path

from rocequiv._base.errors import BAD_INPUT
from rocequiv.figures import caption, catalogue
from rocequiv.jobs.job import run_step
from rocequiv.locations import PIPELINE
from rocequiv.plan.graph import Stage
from rocequiv.plan.session import Session
from rocequiv.steps.publish import by_name
from rocequiv.store.software import versions_in_brief
from rocequiv.store.work import published_name
from rocequiv.study.names import STUDY_FIGURES, STUDY_LATEX, STUDY_TABLES

session = Session(workflow, config)
plan = session.plan
graph = session.graph
perform = session.perform


def stage(name, **declared):
    declaring_file = Path(inspect.currentframe().f_back.f_code.co_filename).name
    return Stage(graph, name, PIPELINE / "workflow" / "rules" / declaring_file, **declared)


def together(*functions):
    """Several input functions under one name."""
    return lambda wildcards: [path for function in functions for path in function(wildcards)]


def when_asked(mode):
    """Rules marked for the cache would each print a warning in a run without --cache."""
    return mode if session.uses_cache else False


def each_measure(run):
    return run.by_token


def each_corpus_file(run):
    return [file.token for file in run.inputs.files["corpus"]]


def each_test(run):
    return run.tests


def measure_names(run):
    return {"names": [score.name for score in run.scores]}


def one_measure(run, measure):
    return run.by_token[measure]


def from_corpus(run):
    return run.has_corpus


def from_table(run):
    return not run.has_corpus


def labelled(run):
    return run.is_labelled


def has_earlier_labels(run):
    return run.layout.has_earlier_labels


def comparing(run):
    return run.compares


def presenting(run):
    return run.presents


def combining(run):
    return run.combines


def tables_for(stage):
    """The tables of results."""
    return together(
        stage.needs("<results>/work/ingest-*/candidates.tsv"),
        stage.needs("<results>/work/collect-*/{name}", name=lambda _: SCORE_TABLES, when=labelled),
        stage.needs("<results>/work/tabulate-*/{name}", name=lambda _: CURVE_TABLES, when=labelled),
        stage.needs("<results>/work/units-*/dependence.json", when=labelled),
        stage.needs("<results>/work/rank-*/{name}", name=lambda _: RANK_FILES, when=labelled),
        stage.needs("<results>/work/breakdown-*/{name}", name=lambda _: BREAKDOWN_FILES, when=labelled),
        stage.needs("<results>/work/bundle-*/{name}", name=lambda _: BUNDLE_FILES, when=comparing),
        stage.needs("<results>/work/gather-*/pairs.tsv", when=comparing),
        stage.needs(
            "<results>/work/cluster-*/by_test/{test}/{name}",
            test=each_test,
            name=lambda _: TREE_FILES,
            when=comparing,
        ),
    )


def shown_by(stage):
    """What figures, LaTeX and the report are made from."""
    return together(
        tables_for(stage),
        stage.needs("<results>/work/ingest-*/rows.tsv"),
        stage.needs("<results>/work/collect-*/scores.bin"),
        stage.needs(
            "<results>/work/score-*/{measure}.npy", measure=each_measure
        ),  # scores.bin points to these
    )


def pair_jobs(run):
    return run.pairs.jobs(session.folder.work.path / PAIR.folder(run))


def pooled(stage):
    return stage.needs("<results>/work/pool-*/{name}", name=lambda _: STUDY_TABLES)


def study_results(stage):
    return together(
        pooled(stage),
        stage.needs(
            "<results>/work/charts-*/figures/{figure}.{kind}",
            figure=lambda _: STUDY_FIGURES,
            kind=lambda study: [*study.settings["figures"]["formats"], "tsv"],
        ),
        stage.needs("<results>/work/overview-*/tables/{table}", table=lambda _: STUDY_LATEX),
        stage.needs("<results>/work/overview-*/report.html"),
    )


def layout(whole):
    """The files that each analysis publishes, and those of the study."""

    def files(run):
        return [path.removeprefix("<results>/") for path in PUBLISH.inputs(run)]

    analyses = [
        {
            "name": run.analysis and run.analysis.name,
            "dataset": run.analysis and run.analysis.dataset,
            "record": run.record(),
            "leading_test": run.tests[0],
            "files": files(run),
        }
        for run in graph.plans
    ]
    return {
        "folders": sorted(graph.folders()),
        "analyses": analyses,
        "study": graph.is_study and files(whole),
    }


def how_to_select(run):
    """Only bundles are cut at the margin, so otherwise a new margin reruns no fold."""
    by_bundles = run.settings["combine"]["selection"] == "bundles"
    return {"test": run.tests[0]} | ({"margin": run.settings["margin"]} if by_bundles else {})


def published_names(stage):
    names = ["provenance.json", *(map(published_name, stage.inputs(plan)) if graph.is_study else ())]
    for run in graph.plans:
        own = [*by_name(stage.inputs(run), run.tests[0]), "provenance.json"]
        own.remove("input.json")
        names += [f"analyses/{run.analysis.name}/{name}" for name in own] if graph.is_study else own
    return set(names)


# Results that a run has only under some setting.
ON_REQUEST = {
    rf"figures/(?:{'|'.join(catalogue.FIGURES)})(?:-\w+)?\.(?:pdf|svg|png|eps|tiff|tsv)": "figures.draw and figures.formats",
    rf"tables/(?:{'|'.join([*catalogue.LATEX_TABLES, catalogue.COMBINED_TABLE])})": "figures.latex",
    r"combined(?:_model|_predictions|_selections)?\.(?:tsv|json)": "combine.enabled",
}


def what_brings(name):
    if name not in PUBLISHED:
        keys = next((keys for kind, keys in ON_REQUEST.items() if re.fullmatch(kind, name)), "study")
        sys.exit(f"{BAD_INPUT}{name} is not among the results of these settings. Ask for it under {keys}.")
    # Snakemake lets a file stand whose input is only missing, but not one whose input is newer.
    if session.folder.outdated.exists():
        return [STAMP, "<results>/work/outdated"]
    return [STAMP]


wildcard_constraints:
    digest="[0-9a-f]{16}",
    measure=r"[\w-]+",
    figure=r"[\w-]+",
    test=r"\w+",
    a=r"[\w-]+",
    b=r"[\w-]+",
