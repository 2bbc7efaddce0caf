"""The workflow on the example, against empty Snakemake jobs and against the library in one process."""

import sys
import tempfile
from pathlib import Path

from commands import CORES, python, rocequiv_run
from timing import show

from rocequiv.locations import EXAMPLE_CONTEXTS, EXAMPLE_TABLE, PROFILES

EMPTY_JOBS = """
rule all:
    input: expand("out/{number}", number=range(3655))

rule empty:
    output: "out/{number}"
    run: open(output[0], "w").close()
"""


def in_one_process(finished_run, folder):
    """The workflow's computing and drawing alone. It writes no table and no report."""
    from threadpoolctl import threadpool_limits

    from rocequiv import cluster, compare, score
    from rocequiv.corpus import read_contexts
    from rocequiv.figures.catalogue import DEFAULT_FIGURES
    from rocequiv.figures.drawing import write_figure
    from rocequiv.figures.options import FigureOptions
    from rocequiv.measures import orient
    from rocequiv.results import Results
    from rocequiv.tables import read_candidates

    threadpool_limits(1)
    results, candidates = Results.open(finished_run), read_candidates(EXAMPLE_TABLE).frame
    scores = orient(score(candidates, list(results.measures.index), contexts=read_contexts(EXAMPLE_CONTEXTS)))
    comparison = compare(
        candidates["label"], scores, method=results.tests, dependence=candidates[["w1", "w2"]]
    )
    for test in results.tests:
        cluster(comparison, method=test)
    for name in DEFAULT_FIGURES:
        paths = {kind: Path(folder, f"{name}.{kind}") for kind in ("pdf", "svg", "png", "tsv")}
        write_figure(name, results, FigureOptions(), paths)


def main(home):
    rocequiv_run(home / "warm-up", "--set", "measures=[pmi,dice]")  # bytecode and the font cache
    (home / "Snakefile").write_text(EMPTY_JOBS)
    empty = python("-m", "snakemake", "-c", CORES, "--workflow-profile", PROFILES / "default", cwd=home)
    single = rocequiv_run(home / "single")
    again = rocequiv_run(home / "single")
    again_by_snakemake = rocequiv_run(home / "single", "--", "--keep-going")
    plain = rocequiv_run(home / "plain", "--set", "dependence=none")
    blocks = rocequiv_run(home / "blocks", "--set", "pairs_per_job=100")
    library = python(__file__, home / "blocks", home)
    paper = rocequiv_run(home / "paper", "--preset", "paper")

    def ratio(what, cost, reference, at_most=None):
        return show(what, cost.seconds / reference.seconds, at_most=at_most, detail=cost.against(reference))

    return all(
        [
            show("a job a pair", single.seconds, unit=" s", at_most=180),
            ratio("a job a pair / 3,655 empty jobs", single, empty, 3),
            ratio("a job a pair / the same with dependence: none", single, plain, 1.5),
            ratio("blocks of 100 / the library in one process", blocks, library, 1.5),
            ratio("nothing to do / the first run", again, single, 0.1),
            ratio("the same when Snakemake builds its graph", again_by_snakemake, single),
            show("peak memory", max(single.gigabytes, blocks.gigabytes), unit=" GB", at_most=1.25),
            show("the preset paper, from nothing", paper.seconds, unit=" s", at_most=300),
        ]
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        in_one_process(*sys.argv[1:])
    else:
        with tempfile.TemporaryDirectory() as temporary:
            raise SystemExit(not main(Path(temporary)))
