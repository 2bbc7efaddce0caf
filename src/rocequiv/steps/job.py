"""What a step is given, and how it reports."""

import json
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from rocequiv.errors import InputError
from rocequiv.folder import published_name
from rocequiv.provenance import checksum

# The log of a job that failed for one of these reasons begins thus, and the message follows.
BAD_INPUT = "Error: "
NO_ACCESS = "Cannot read or write: "


@dataclass(frozen=True)
class Job:
    """`settings` and `details` come from the job's key, so a step cannot read what its key omits."""

    inputs: Mapping[str, list[Path]]
    outputs: list[Path]
    settings: Mapping[str, Any]
    details: Mapping[str, Any]
    upstream: list[str]
    log: Path

    def input(self, name: str) -> Path:
        return self.inputs[name][0]

    def optional_input(self, name: str) -> Path | None:
        return next(iter(self.inputs.get(name, ())), None)

    def output(self, name: str) -> Path:
        return next(path for path in self.outputs if published_name(path) == name)

    def inputs_by_published_name(self, name: str) -> dict[str, Path]:
        return {published_name(path): path for path in self.inputs[name]}

    def tell(self, *lines: str) -> None:
        """Add to the log, which the user is shown when the job ends."""
        with self.log.open("a", encoding="utf-8") as log:
            log.writelines(f"{line}\n" for line in lines)

    def require_unchanged(self, files: Mapping[str, list[list[str]]]) -> None:
        """Results are filed under the checksums taken at planning, so they must come from those bytes."""
        for role, identities in files.items():
            for path, (planned, *_) in zip(self.inputs[role], identities, strict=True):
                if checksum(path) != planned:
                    raise InputError(f"{path}: the file changed while the run was under way. Run it again.")


def run_step(inputs: Any, outputs: Any, key: str, log: Any) -> None:
    """Run the step that the key names. `inputs` maps names to a path or a list of paths."""
    task = json.loads(key)
    given = dict(inputs.items()) | task["job"].get("undeclared", {})
    files = {name: [Path(v)] if isinstance(v, str) else list(map(Path, v)) for name, v in given.items()}
    job = Job(files, list(map(Path, outputs)), task["settings"], task["job"], task["upstream"], Path(log[0]))
    try:
        import_module(f"rocequiv.steps.{task['step']}").run(job)
    except Exception as error:
        account = traceback.format_exc()
        if isinstance(error, InputError | OSError):
            account = f"{BAD_INPUT if isinstance(error, InputError) else NO_ACCESS}{error}\n"
        with suppress(OSError):  # the disk may be full
            job.log.write_text(account, encoding="utf-8")
        raise
