"""The workflow on the example: whole_run.py [jobs] [dependence] [blocks] [paper]. The default is all."""

import sys
from pathlib import Path

from commands import CORES, mean, python, rocequiv_run, run_parts, warm_up
from timing import show

from rocequiv.locations import EXAMPLE_CONTEXTS, EXAMPLE_TABLE, PROFILES

# As many jobs as the example has pairs, in a Snakemake with the same changes as in a real run.
EMPTY_JOBS = """
from rocequiv.jobs.engine import Engine
from rocequiv.jobs.workers import prepare_process

prepare_process()
engine = Engine(workflow)

rule all:
    input: expand("work/pair-0/{number}", number=range(3655))

rule pair:
    output: "work/pair-{digest}/{number}"
    run: open(output[0], "w").close()

engine.before_jobs(lambda: None)

onstart:
    engine.speed_up_local_run(queue_ahead=True)
    engine.log_less()
"""


def in_one_process(finished_run, folder):
    """The workflow's computing and drawing alone. It writes no table and no report."""
    from threadpoolctl import threadpool_limits

    from rocequiv import cluster, compare, score, word_units
    from rocequiv.corpus import read_contexts
    from rocequiv.figures.catalogue import DEFAULT_FIGURES
    from rocequiv.figures.drawing import write_figure
    from rocequiv.figures.options import FigureOptions
    from rocequiv.measures import orient
    from rocequiv.results import Results
    from rocequiv.tables import read_candidates

    threadpool_limits(1)
    results = Results.open(finished_run)
    candidates = read_candidates(EXAMPLE_TABLE).frame
    scores = orient(score(candidates, list(results.measures.index), contexts=read_contexts(EXAMPLE_CONTEXTS)))
    comparison = compare(
        candidates["label"],
        scores,
        method=results.tests,
        dependence=word_units(candidates["label"], candidates[["w1", "w2"]]),
    )
    for test in results.tests:
        cluster(comparison, method=test)
    for name in DEFAULT_FIGURES:
        paths = {kind: Path(folder, f"{name}.{kind}") for kind in ("pdf", "svg", "png", "tsv")}
        write_figure(name, results, FigureOptions(), paths)


def ratio(what, cost, reference, at_most=None):
    return show(what, cost.seconds / reference.seconds, at_most=at_most, detail=cost.against(reference))


def jobs(home):
    warm_up(home)
    (home / "Snakefile").write_text(EMPTY_JOBS)
    empty = python("-m", "snakemake", "-c", CORES, "--workflow-profile", PROFILES / "default", cwd=home)
    first = rocequiv_run(home / "out")
    again = rocequiv_run(home / "out")
    again_by_snakemake = rocequiv_run(home / "out", "--", "--keep-going")
    met = [
        show("one job per pair", first.seconds, unit=" s", at_most=180),
        show("its peak memory", first.gigabytes, unit=" GB", at_most=1.25),
        ratio("one job per pair / 3,655 empty jobs", first, empty, at_most=3),
        ratio("nothing to do / the first run", again, first, at_most=0.1),
        ratio("the same when Snakemake builds its graph", again_by_snakemake, first),
    ]
    return all(met)


def dependence(home):
    warm_up(home)
    usual = rocequiv_run(home / "usual")
    independent = rocequiv_run(home / "independent", "--set", "dependence=none")
    return ratio("one job per pair / the same with dependence: none", usual, independent, at_most=1.5)


def blocks(home):
    warm_up(home)
    costs = {"100": [], "auto": []}
    for turn, size in enumerate(["100", "auto", "auto", "100"]):  # so that a drift in speed counts for both
        costs[size].append(rocequiv_run(home / str(turn), "--set", f"pairs_per_job={size}"))
    hundreds, automatic = mean(costs["100"]), mean(costs["auto"])
    library = python(__file__, "--in-one-process", home / "0", home)
    met = [
        ratio("pairs_per_job: auto / blocks of 100", automatic, hundreds, at_most=1.1),
        show("cores that it keeps busy", automatic.cpu / automatic.seconds),
        ratio("blocks of 100 / the library in one process", hundreds, library, at_most=1.5),
        show("peak memory", max(hundreds.gigabytes, automatic.gigabytes), unit=" GB", at_most=1.25),
    ]
    return all(met)


def paper(home):
    cost = rocequiv_run(home / "out", "--preset", "paper")
    return show("the preset paper, from nothing", cost.seconds, unit=" s", at_most=300)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--in-one-process"]:
        in_one_process(*sys.argv[2:])
    else:
        run_parts({"jobs": jobs, "dependence": dependence, "blocks": blocks, "paper": paper})
