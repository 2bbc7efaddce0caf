"""The deposit's metadata, as a Workflow Run RO-Crate."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rocrate.model import ContextEntity
from rocrate.rocrate import ROCrate

from rocequiv.locations import SNAKEFILE

_PROFILES = {
    "https://w3id.org/ro/wfrun/process/0.5": ("Process Run Crate", "0.5"),
    "https://w3id.org/ro/wfrun/workflow/0.5": ("Workflow Run Crate", "0.5"),
    "https://w3id.org/workflowhub/workflow-ro-crate/1.0": ("Workflow RO-Crate", "1.0"),
}
_RUN_TERMS = "https://w3id.org/ro/terms/workflow-run/context"


def crate_of(files: Mapping[str, Path], record: Mapping[str, Any], name: str, licence: str) -> ROCrate:
    """`files` are the deposit's, by their names in it."""
    crate = ROCrate(version="1.1")  # the version on which these profiles build
    crate.metadata.extra_contexts.append(_RUN_TERMS)
    crate.name = f"rocequiv results: {name}"
    crate.description = "Scorers compared by their ROC curves, with all that is needed to repeat the run."
    crate.license = licence
    crate.root_dataset["conformsTo"] = [
        crate.add(ContextEntity(crate, url, {"@type": "CreativeWork", "name": title, "version": version}))
        for url, (title, version) in _PROFILES.items()
    ]
    versions = record["versions"]
    workflow = crate.add_workflow(
        SNAKEFILE,
        "software/Snakefile",
        properties={"name": "rocequiv", "version": versions["rocequiv"]},
        main=True,
        lang="snakemake",
        lang_version=versions["snakemake"],
    )
    entities = {
        place: crate.add_file(file, place, properties={"name": place}, record_size=True)
        for place, file in files.items()
    }
    entities["README.md"]["about"] = crate.root_dataset
    entities["README.md"]["encodingFormat"] = "text/markdown"

    finished = datetime.fromtimestamp(files["results/provenance.json"].stat().st_mtime, UTC)
    run = crate.add_action(
        workflow,
        identifier=f"#run-{record['digest']}",
        object=[entity for place, entity in entities.items() if place.startswith(("inputs/", "settings."))],
        result=[entity for place, entity in entities.items() if place.startswith("results/")],
        properties={"name": "The run of rocequiv", "endTime": finished.isoformat(timespec="seconds")},
    )
    crate.root_dataset["mentions"] = [run]
    return crate
