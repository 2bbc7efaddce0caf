"""Finished results out of work/ and into the results folder."""

from collections.abc import Iterable
from pathlib import Path

from rocequiv.files import read_json, write_text
from rocequiv.folder.access import ResultsFolder
from rocequiv.folder.work import published_name
from rocequiv.provenance import encodings_in
from rocequiv.steps.job import Job


def by_name(files: Iterable[str | Path], leading_test: str) -> dict[str, Path]:
    """Each result's file. Two of the leading test's stand at the top as well."""
    named = {published_name(path): Path(path) for path in files}
    copies = {name: f"by_test/{leading_test}/{name}" for name in ("proximity.tsv", "clusters.tsv")}
    return named | {name: named[source] for name, source in copies.items() if source in named}


def run(job: Job) -> None:
    stamp, question = job.outputs[0], job.settings["question"]
    files = by_name(job.inputs["files"], question["settings"]["tests"][0])
    folder = ResultsFolder.holding(stamp)
    record = question | {"encodings": encodings_in(read_json(job.input("summary")))}
    job.tell(*folder.published.replace(files, record, [file["path"] for file in question["inputs"]]))
    folder.work.sweep(kept=job.details["folders"])
    write_text(stamp, "")
