"""Speed and memory of extraction and of the context measures.

    python benchmarks/extraction.py [--conllu FILE.gz] [--wordnet FOLDER] [--only speed|measures|scale]

Each measurement runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import gzip
import multiprocessing
import os
import resource
import runpy
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import conllu
from timing import cpu_seconds, show

from rocequiv.corpus import ExtractOptions, extract, index_file, read_contexts, write_contexts
from rocequiv.measures.context import CONTEXT_MEASURES, ContextStatistics
from rocequiv.tables import read_tsv, write_tsv

ROOT = Path(__file__).resolve().parent.parent
TEST_DATA = Path(os.environ.get("ROCEQUIV_TEST_DATA", ROOT.parent / "shared" / "data"))
COPIES = 10


def run_extraction(corpus, options, folder):
    index_file(corpus, options, folder / "index.npz")
    result = extract([folder / "index.npz"], options)
    write_tsv(result.candidates, folder / "candidates.tsv")
    write_contexts(result.contexts, folder / "contexts.npz")


def run_measures(table, contexts):
    shared = ContextStatistics(read_contexts(contexts), read_tsv(table, ["w1", "w2"]))
    for measure in CONTEXT_MEASURES:
        measure.function(shared)


def run_conllu_package(corpus):
    with (gzip.open if corpus.suffix == ".gz" else open)(corpus, "rt", encoding="utf-8") as lines:
        for _ in conllu.parse_incr(lines):
            pass


def _measured(function, *arguments):
    seconds = cpu_seconds(lambda: function(*arguments))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def measure(function, *arguments):
    """CPU seconds and peak gigabytes."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measured, function, *arguments).result()


def speed(corpus, folder):
    if not corpus.is_file():
        print(f"speed: skipped, since {corpus.name} is not there. Give a treebank with --conllu.")
        return []
    both = (run_extraction, corpus, ExtractOptions(), folder), (run_conllu_package, corpus)
    turns = [[measure(*each)[0] for each in both] for _ in range(4)]  # so that a busy spell slows both
    ours, theirs = map(min, zip(*turns, strict=True))
    detail = f"{ours:.2f} s against {theirs:.2f} s on {corpus.name}"
    return [
        show("extraction against reading with conllu", theirs / ours, at_least=3, unit="x", detail=detail)
    ]


def measures():
    data = ROOT / "data"
    seconds, peak = measure(run_measures, data / "wordnet-glosses.tsv", data / "wordnet-glosses.contexts.npz")
    return [
        show("context measures of the example", seconds, at_most=10, unit=" CPU s"),
        show("  their peak memory", peak, at_most=1, unit=" GB"),
    ]


def write_copies(glosses, path, respell):
    """Ten copies of the glosses. With `respell`, each has its own content words, as if in ten languages."""
    lines = glosses.read_text(encoding="utf-8").splitlines()
    is_content = [
        line.count("\t") == 2 and line.split("\t")[1] in ("NOUN", "VERB", "ADJ", "ADV") for line in lines
    ]
    with path.open("w", encoding="utf-8") as out:
        for copy in range(COPIES):
            ending = f"{copy}\n" if respell else "\n"
            out.writelines(
                line + (ending if own else "\n") for line, own in zip(lines, is_content, strict=True)
            )


def scale(dictionary, folder):
    if not (dictionary / "data.noun").is_file():
        print("scale: skipped, since WordNet is not there. Give its dictionary folder with --wordnet.")
        return []
    example = runpy.run_path(str(ROOT / "data" / "build_example.py"))
    glosses, longer, options = folder / "glosses.vert", folder / "longer.vert", example["OPTIONS"]
    example["write_glosses"](example["WordNet"](dictionary), glosses)

    def both_stages(corpus, options):
        extraction = measure(run_extraction, corpus, options, folder)
        return extraction, measure(run_measures, folder / "candidates.tsv", folder / "contexts.npz")

    before, met = both_stages(glosses, options), []
    for name, respell, least in (
        ("the same candidates", False, COPIES * options.min_frequency),
        ("ten times the words and candidates", True, options.min_frequency),
    ):
        write_copies(glosses, longer, respell)
        print(f"Ten times the glosses (16.8 million tokens), with {name}:")
        stages = both_stages(longer, replace(options, min_frequency=least))
        after = both_stages(glosses, options)
        for number, stage in enumerate(("extraction", "measures")):
            short = (before[number][0] + after[number][0]) / 2  # a machine's speed drifts over a minute
            seconds, peak = stages[number]
            detail = f"{seconds:.1f} s against {short:.1f} s"
            met.append(show(f"  {stage}, time", seconds / short, at_most=12, unit="x", detail=detail))
            met.append(show(f"  {stage}, peak memory", peak, at_most=4, unit=" GB"))
        before = after
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--conllu", type=Path, default=TEST_DATA / "en_ewt-all.conllu.gz")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--only", choices=["speed", "measures", "scale"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts = {
            "speed": lambda: speed(arguments.conllu, Path(scratch)),
            "measures": measures,
            "scale": lambda: scale(arguments.wordnet, Path(scratch)),
        }
        met = [result for name, part in parts.items() if arguments.only in (None, name) for result in part()]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
