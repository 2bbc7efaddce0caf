"""Choosing the files of a deposit, and writing it."""

import re
import shlex
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from rocequiv._base.errors import InputError
from rocequiv._base.files import atomic, checksum, files_in, write_json, write_text
from rocequiv._base.text import counted, listing
from rocequiv.deposit.crate import crate_of
from rocequiv.deposit.readme import readme
from rocequiv.deposit.wheel import WHEEL, write_wheel
from rocequiv.store import paths, provenance, software
from rocequiv.verification.folder import WITHHELD, CheckedFolder

# The results that are known to hold no row of data. All others are withheld
# from a deposit without inputs, so that a new kind of result is safe until it is added here.
_WITHOUT_ROWS = re.compile(
    r"(analyses/[^/]+/)?("
    r"(measures|ranks|differences|pairs|proximity|clusters|bundles|breakdown|n_best|bands|operating_points)\.tsv"
    r"|(study|study_\w+|combined|combined_selections)\.tsv"
    r"|by_(test|area)/.+"
    r"|tables/\w+\.tex"
    r"|figures/[\w-]+\.(pdf|svg|png|eps|tiff)"
    r"|provenance\.json)"
)


def pack(results: Path, target: Path, *, with_inputs: bool, licence: str) -> list[str]:
    """Write the deposit, and return what to tell the user."""
    folder = CheckedFolder.of(results)
    _require_repeatable(folder)
    _require_replaceable(target)
    record = folder.record
    inputs = _input_files(folder) if with_inputs else {}
    withheld = [name for name in folder.checksums if not (with_inputs or _WITHOUT_ROWS.fullmatch(name))]
    kept = [name for name in record["files"] if name not in withheld]
    files = inputs | {f"results/{name}": results / name for name in kept}

    with tempfile.TemporaryDirectory() as temporary:
        files |= _written_files(Path(temporary), record, withheld)
        with atomic(target) as partial:
            crate_of(files, record, results.resolve().name, licence).write_zip(partial)

    lines = [f"Wrote {target}: {counted(len(kept), 'result')}, {target.stat().st_size / 1e6:,.1f} MB."]
    if with_inputs:
        lines.append("It includes these inputs. Check that you may share them, or add --no-inputs:")
        lines += [f"  {place}" for place in inputs]
    else:
        lines.append(f"It leaves out the inputs, and the results that hold rows: {listing(withheld, 6)}.")
        lines.append("The names of scorers, data sets and the levels of a breakdown are still in it.")
    return lines


def _require_repeatable(folder: CheckedFolder) -> None:
    if "compared" in folder.record:
        raise InputError(f"{folder.path}: this is a comparison of finished runs. Pack each of those runs.")
    if folder.withheld:
        raise InputError(
            f"{folder.path}: these results come from a deposit without inputs, and are incomplete."
        )
    again = shlex.join(
        ["rocequiv", "run", f"--config={folder.path / provenance.NAME}", f"--output={folder.path}"]
    )
    if not folder.is_intact:
        changed = listing([*folder.edited, *folder.missing])
        raise InputError(
            f"{folder.path}: edited or missing since the run: {changed}. "
            f"Repeat the run, which sets your edits aside:\n  {again}"
        )
    if folder.record["versions"].get("source") != software.versions()["source"]:
        raise InputError(
            f"{folder.path}: another version of rocequiv made these results, and is not here to pack. "
            f"Repeat the run with it first:\n  {again}"
        )


def _require_replaceable(target: Path) -> None:
    if not target.exists():
        return
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(target) as earlier:
        if {"ro-crate-metadata.json", "results/provenance.json"} <= set(earlier.namelist()):
            return
    raise InputError(f"{target}: this exists, and is not an earlier deposit. Choose another -o.")


def _input_files(folder: CheckedFolder) -> dict[str, Path]:
    """Each input by its place in the deposit."""
    recorded = folder.record["inputs"]
    found = paths.locate(recorded, folder.path / provenance.NAME)
    files: dict[str, Path] = {}
    for item in recorded:
        file = found.get(item["path"])
        if not file or checksum(file) != item["sha256"]:
            raise InputError(
                f"{item['path']}: this input of the run has changed, or cannot be found from here. "
                "Put the original at that path, or add --no-inputs."
            )
        place = paths.in_a_deposit(item["path"])
        if Path(file).is_dir():
            files |= {f"{place}/{name}": Path(file, name) for name in files_in(Path(file))}
        else:
            files[place] = Path(file)
    return files


def _written_files(folder: Path, record: Mapping[str, Any], withheld: list[str]) -> dict[str, Path]:
    """Write the files that only a deposit has, and return them by their places in it."""
    places = {item["path"]: paths.in_a_deposit(item["path"]) for item in record["inputs"]}
    inputs = sorted({(places[item["path"]], item["sha256"]) for item in record["inputs"]})
    write_text(folder / "README.md", readme(record, inputs, has_inputs=not withheld))

    settings = paths.with_paths(provenance.ordered_settings(record), places)
    write_text(folder / "settings.yaml", yaml.safe_dump(settings, sort_keys=False, allow_unicode=True))

    packages = record["environment"]["packages"]
    write_text(folder / "requirements.txt", "".join(f"{name}=={packages[name]}\n" for name in packages))

    (folder / "software").mkdir()
    write_wheel(folder / "software" / WHEEL)
    if withheld:
        write_json(folder / "results" / WITHHELD, {"files": withheld})
    return {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
