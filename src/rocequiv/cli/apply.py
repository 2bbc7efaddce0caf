"""`rocequiv apply`"""

import argparse
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.files import read_json
from rocequiv.cli.arguments import given_settings
from rocequiv.corpus import (
    Extraction,
    ExtractOptions,
    extract_corpus,
    looks_like_corpus,
    read_contexts,
    write_contexts,
)
from rocequiv.results import Results
from rocequiv.results.applying import MODEL, Applied, NewCandidates
from rocequiv.settings import resolve
from rocequiv.store import paths, provenance
from rocequiv.study import Study
from rocequiv.tables import write_tsv

# How the header of an output ends, by a model, a run's measure and a study's. It begins with `rank`.
_LAST_COLUMNS = (
    b"\tline\tprobability\tlog_odds\n",
    b"\tline\tscore\tselected\tprecision\trecall\n",
    b"\tline\tscore\n",
)
_LONGEST_HEADER = 1_000_000
_ABOUT_THE_FILE = ("format", "encoding", "vertical_columns", "wrapped_lines")


def main(arguments: argparse.Namespace) -> int:
    given = given_settings(arguments)
    reading = resolve(given)["input"]
    table = Path(arguments.tables[0])
    contexts = arguments.contexts or reading["contexts"]
    if arguments.output:
        _require_replaceable(arguments.output, [table, *map(Path, reading["score_files"] or ())])

    with tempfile.TemporaryDirectory() as folder:
        if looks_like_corpus(table):
            extraction = _extracted(table, arguments.results, given.get("extract", {}))
            _tell(extraction.summary.lines())
            table = Path(folder, "candidates.tsv")
            contexts = Path(folder, "contexts.npz")
            write_tsv(extraction.candidates, table)
            write_contexts(extraction.contexts, contexts)
        new = NewCandidates(arguments.results, table, reading, Path(contexts) if contexts else None)
        applied = _applied(new, arguments.measure)
        _tell(applied.lines)
        _write(applied.table, arguments.output, Path(folder))
    return 0


def _tell(lines: Iterable[str]) -> None:
    sys.stderr.writelines(f"{line}\n" for line in lines)


def _extracted(corpus: Path, results: Path, overrides: Mapping[str, Any]) -> Extraction:
    """The corpus's candidates, counted as the run's were, or their scores would not be comparable."""
    file = results / provenance.NAME
    record = read_json(file)
    inputs = [item for item in record.get("inputs", ()) if item["role"] in ("stop_list", "contexts")]
    places = paths.locate(inputs, file)
    settings = paths.with_paths(record.get("settings", {}), places).get("extract", {})
    if counted := read_json(results / "summary.json").get("corpus"):
        settings["bigrams"] = counted["bigrams"]  # the default would follow the new corpus's trees
    for item in inputs:
        if item["role"] == "contexts" and item["path"] in places:  # the run read a table from a corpus
            stored = read_contexts(places[item["path"]])
            settings |= stored.settings | {"min_frequency": int(stored.f.min())}
    # How the run's own corpus was stored says nothing about this one.
    own = {key: value for key, value in settings.items() if key not in _ABOUT_THE_FILE}
    return extract_corpus(corpus, ExtractOptions.from_config({**own, "use_annotation": False, **overrides}))


def _applied(new: NewCandidates, measure: str | None) -> Applied:
    """By the measure that is named; else by the combined classifier; else by the recommended measure."""
    if (new.folder / "study.json").is_file():
        return _by_a_study(new, measure)
    if measure is None and (new.folder / MODEL).is_file():
        return new.by_model()
    if measure is None:
        measure = _recommended(Results.open(new.folder).recommendation().recommended, new.folder)
    return new.by_measure(measure)


def _by_a_study(new: NewCandidates, wanted: str | None) -> Applied:
    study = Study.open(new.folder)
    wanted = wanted or _recommended(study.recommended, new.folder)
    name = study.id_of(wanted)
    if name is None:
        hint = did_you_mean(wanted, study.facts["measures"])
        raise InputError(f"--measure: {wanted!r} is not a measure of this study.{hint}")
    return new.by_definition(name, study.definition(name), study.settings["contexts"])


def _recommended(measure: str | None, folder: Path) -> str:
    if measure is None:
        raise InputError(f"{folder}: these results recommend no measure. Name one with --measure.")
    _tell([f"Ranked by {measure}, which is the recommended measure."])
    return measure


def _write(ranked: pd.DataFrame, output: Path | None, scratch: Path) -> None:
    if output and (output.is_file() or not output.exists()):
        write_tsv(ranked, output.resolve())
        return
    # A pipe or a device cannot be replaced as a whole, as a file is.
    write_tsv(ranked, scratch / "ranked.tsv")
    content = (scratch / "ranked.tsv").read_bytes()
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)


def _require_replaceable(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_dir() or output.resolve() in {path.resolve() for path in inputs}:
        raise InputError(f"{output}: the output cannot be a folder, or one of the inputs.")
    if not output.is_file():
        return
    with output.open("rb") as file:
        header = file.readline(_LONGEST_HEADER)
    if header and not (header.startswith(b"rank\t") and header.endswith(_LAST_COLUMNS)):
        raise InputError(
            f"{output}: this file exists, and is not an output of `rocequiv apply`. Choose another -o."
        )
