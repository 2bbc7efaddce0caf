"""One corpus file into numbers."""

import sys
import time

from rocequiv.corpus import ExtractOptions, index_file
from rocequiv.jobs.job import Job

_SECONDS_BETWEEN_REPORTS = 10


def run(job: Job) -> None:
    corpus = job.input("corpus")
    size, last_report = corpus.stat().st_size, time.monotonic()

    def report(bytes_read: int) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= _SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            over_the_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
            print(f"{over_the_bar}{corpus.name}: {bytes_read / size:.0%} read", file=sys.stderr)

    index_file(
        corpus, ExtractOptions.from_config(job.settings["extract"]), job.outputs[0], on_progress=report
    )
    job.require_unchanged()
