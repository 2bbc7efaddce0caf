"""Finished results out of work/ and into the results folder."""

import shutil
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from rocequiv._base.files import checksum, read_json, write_text
from rocequiv.jobs.job import Job
from rocequiv.store import provenance
from rocequiv.store.access import ResultsFolder
from rocequiv.store.work import published_name


def by_name(files: Iterable[str | Path], leading_test: str) -> dict[str, Path]:
    """Each result's file. Two of the leading test's stand at the top as well."""
    named = {published_name(path): Path(path) for path in files}
    copies = {name: f"by_test/{leading_test}/{name}" for name in ("proximity.tsv", "clusters.tsv")}
    return named | {name: named[source] for name, source in copies.items() if source in named}


def run(job: Job) -> None:
    stamp, question = job.outputs[0], job.settings["question"]
    folder = ResultsFolder.holding(stamp)
    if job.details["study"]:
        files, record = _of_a_study(job, folder.root)
    else:
        files, record = _of_an_analysis(job.details["analyses"][0], folder.root)
    job.tell(*folder.published.replace(files, record, [file["path"] for file in question["inputs"]]))
    shutil.rmtree(stamp.with_name("records"), ignore_errors=True)
    folder.work.sweep(kept=job.details["folders"])
    write_text(stamp, "")


def _of_an_analysis(analysis: Mapping[str, Any], root: Path) -> tuple[dict[str, Path], dict[str, Any]]:
    question = analysis["question"]
    files = by_name((root / file for file in analysis["files"]), question["settings"]["tests"][0])
    return files, question | {"encodings": provenance.encodings_in(read_json(files.pop("input.json")))}


def _of_a_study(job: Job, root: Path) -> tuple[dict[str, Path], dict[str, Any]]:
    """Each analysis is a results folder, with a record that repeats it alone."""
    files = {published_name(file): root / file for file in job.details["study"]}
    left_out = {entry["name"] for entry in read_json(files["study.json"])["left_out"]}
    sum_of = cache(checksum)
    encodings: dict[str, Any] = {}  # by data set, where its analyses agree
    for number, analysis in enumerate(job.details["analyses"]):
        if analysis["name"] not in left_out:
            own, record = _of_an_analysis(analysis, root)
            so_far = encodings.get(analysis["dataset"], record["encodings"])
            encodings[analysis["dataset"]] = {
                role: name for role, name in so_far.items() if record["encodings"].get(role) == name
            }
            written = job.outputs[0].with_name("records") / f"{number}.json"
            write_text(
                written, provenance.as_text(record, {name: sum_of(path) for name, path in own.items()})
            )
            own[provenance.NAME] = written
            files |= {f"analyses/{analysis['name']}/{name}": path for name, path in own.items()}
    return files, job.settings["question"] | {"encodings": encodings}
