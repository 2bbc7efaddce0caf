# Above each rule stands its stage, which lists the settings that the rule reads. A stage works in
# work/NAME-DIGEST, and an input written NAME-* lies in the folder of that stage in the same analysis.
# Those inputs are the whole job graph. `run` is that analysis, a rocequiv.plan.Plan; a study has many.
import inspect
import json
import os
import re
import sys
import tempfile
from contextlib import contextmanager

from rocequiv._base.errors import BAD_INPUT, InputError
from rocequiv.figures import caption, catalogue
from rocequiv.store.access import ResultsFolder
from rocequiv.store.work import published_name
from rocequiv.locations import CACHE_VARIABLE, PACKAGE, PIPELINE
from rocequiv.plan import StudyPlan, plan_of
from rocequiv.plan.graph import Graph, Stage
from rocequiv.store.software import versions_in_brief
from rocequiv.jobs.job import run_step
from rocequiv.steps.publish import by_name
from rocequiv.study.names import STUDY_FIGURES, STUDY_LATEX, STUDY_TABLES


@contextmanager
def one_message():
    try:
        yield
    except InputError as error:
        sys.exit(f"{BAD_INPUT}{error}")


def stage(name, **declared):
    declaring_file = Path(inspect.currentframe().f_back.f_code.co_filename).name
    return Stage(graph, name, PIPELINE / "workflow" / "rules" / declaring_file, **declared)


def together(*functions):
    """Several input functions under one name."""
    return lambda wildcards: [path for function in functions for path in function(wildcards)]


def when_asked(mode):
    """Rules marked for the cache would each print a warning in a run without --cache."""
    return mode if workflow.workflow_settings.cache is not None else False


def perform(inputs, outputs, key, log, conda_env=None):
    """Run rocequiv/steps/NAME.py: in the rule's conda environment, in a worker, or in a job's own process."""
    key = graph.with_context(key, outputs[0])
    if not conda_env:
        return (workers.run_in_worker if workflow.is_main_process else run_step)(inputs, outputs, key, log)
    with tempfile.NamedTemporaryFile("w", suffix=".json") as request:
        job = [dict(inputs.items()), list(outputs), key, list(log)]
        json.dump({"job": job, "package": str(PACKAGE.parent), "parent": os.getpid()}, request)
        request.flush()
        script = PIPELINE / "scripts" / "run_step.py"
        # Outside a rule's own body, shell activates no environment unless told.
        activation = {"conda_env": conda_env, "conda_base_path": workflow.conda_base_path}
        with workers.pool.turn():
            shell("python {script:q} {request.name:q}", **activation)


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
    )


def pair_jobs(run):
    return run.pairs.jobs(folder.work.path / PAIR.folder(run))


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
    """Which files are whose."""

    def files(run):
        return [path.removeprefix("<results>/") for path in PUBLISH.inputs(run)]

    analyses = [
        {
            "name": run.analysis and run.analysis.name,
            "dataset": run.analysis and run.analysis.dataset,
            "question": run.question(),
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
        own = [*by_name(stage.inputs(run), run.tests[0]).keys() - {"input.json"}, "provenance.json"]
        names += [f"analyses/{run.analysis.name}/{name}" for name in own] if graph.is_study else own
    return set(names)


# Results that a run has only under some setting.
ON_REQUEST = {
    rf"figures/(?:{'|'.join(catalogue.FIGURES)})(?:-\w+)?\.(?:pdf|svg|png|tsv)": "figures.draw and figures.formats",
    rf"tables/(?:{'|'.join([*catalogue.LATEX_TABLES, catalogue.COMBINED_TABLE])})": "figures.latex",
    r"combined(?:_model|_predictions|_selections)?\.(?:tsv|json)": "combine.enabled",
}


def what_brings(name):
    if name not in PUBLISHED:
        keys = next((keys for kind, keys in ON_REQUEST.items() if re.fullmatch(kind, name)), "study")
        sys.exit(f"{BAD_INPUT}{name} is not among the results of these settings. Ask for it under {keys}.")
    # Snakemake lets a file stand whose input is only missing, but not one whose input is newer.
    return [STAMP, *["<results>/work/outdated"] * (folder.work.path / "outdated").exists()]


RESULTS = workflow.modifier.pathvars.apply(workflow.modifier.path_modifier.replace_prefix("<results>"))
folder = ResultsFolder(RESULTS)
with one_message():
    plan = plan_of(
        config,
        on_cluster=submits_jobs,
        in_conda=uses_conda(),
        checksum=folder.checksum,
    )
graph = Graph(plan.plans, plan) if isinstance(plan, StudyPlan) else Graph([plan])
if workflow.workflow_settings.cache is not None and CACHE_VARIABLE in os.environ:
    workflow.register_envvars(CACHE_VARIABLE)  # qsub passes on no variable unasked


wildcard_constraints:
    digest="[0-9a-f]{16}",
    measure=r"[\w-]+",
    figure=r"[\w-]+",
    test=r"\w+",
    a=r"[\w-]+",
    b=r"[\w-]+",
