"""Finished results out of work/ and into the results folder."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.files import checksum, read_json, write_text
from rocequiv.jobs.environment import recorded_environment
from rocequiv.jobs.job import Job
from rocequiv.store import provenance, work
from rocequiv.store.access import ResultsFolder
from rocequiv.store.migrations import encodings_in

Record = dict[str, Any]


def by_name(files: Iterable[str | Path], leading_test: str) -> dict[str, Path]:
    """The working file of each result. Two tables of the leading test are also published at the top."""
    named = {work.published_name(path): Path(path) for path in files}
    for name in ("proximity.tsv", "clusters.tsv"):
        if f"by_test/{leading_test}/{name}" in named:
            named[name] = named[f"by_test/{leading_test}/{name}"]
    return named


def run(job: Job) -> None:
    stamp = job.outputs[0]
    folder = ResultsFolder.holding(stamp)
    # A large result and its working file are one file. An edit that comes now must not be taken for ours.
    checksums = {
        path.absolute(): sha256 for path, sha256 in work.require_intact(job.working_inputs()).items()
    }
    environment = recorded_environment(folder.work.path / stage for stage in job.details["folders"])
    with folder.scratch() as scratch:
        if job.details["study"]:
            files, record = _of_a_study(job, folder.root, environment, checksums, scratch)
        else:
            files, record = _of_an_analysis(job.details["analyses"][0], folder.root)
        inputs = [file["path"] for file in record["inputs"]]
        job.tell(
            *folder.published.replace(files, record | environment, inputs, checksum_of=checksums.__getitem__)
        )
    folder.work.sweep(kept=job.details["folders"])
    write_text(stamp, "")


def _without_empty_figures(files: Mapping[str, Path]) -> dict[str, Path]:
    """A figure or a LaTeX table that has nothing to show leaves empty files."""
    return {
        name: path
        for name, path in files.items()
        if path.stat().st_size or not name.startswith(("figures/", "tables/"))
    }


def _of_an_analysis(analysis: Mapping[str, Any], root: Path) -> tuple[dict[str, Path], Record]:
    record = analysis["record"]
    files = by_name((root / file for file in analysis["files"]), analysis["leading_test"])
    encodings = encodings_in(read_json(files.pop("input.json")))
    return _without_empty_figures(files), record | {"encodings": encodings}


def _of_a_study(
    job: Job, root: Path, environment: Record, checksums: dict[Path, str], scratch: Path
) -> tuple[dict[str, Path], Record]:
    """Each analysis becomes a results folder, with a record that repeats it alone."""
    files = _without_empty_figures({work.published_name(file): root / file for file in job.details["study"]})
    left_out = {entry["name"] for entry in read_json(files["study.json"])["left_out"]}
    encodings: dict[str, Record] = {}  # for each data set, those on which its analyses agree
    for number, analysis in enumerate(job.details["analyses"]):
        if analysis["name"] in left_out:
            continue
        own, record = _of_an_analysis(analysis, root)
        so_far = encodings.setdefault(analysis["dataset"], record["encodings"])
        encodings[analysis["dataset"]] = {
            role: name for role, name in so_far.items() if record["encodings"].get(role) == name
        }
        own_checksums = {name: checksums[own[name]] for name in sorted(own)}
        own[provenance.NAME] = written = scratch / f"{number}.json"
        write_text(written, provenance.as_text(record | environment, own_checksums))
        checksums[written] = checksum(written)
        files |= {f"analyses/{analysis['name']}/{name}": path for name, path in own.items()}
    return files, job.settings["record"] | {"encodings": encodings}
