"""What a step is given, and how it reports."""

import json
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, TooFew, explanation
from rocequiv._base.files import checksum
from rocequiv.jobs import void
from rocequiv.store import work

_OVER_ANALYSES = ("pool", "publish")  # these meet void files, and pass over them


@dataclass(frozen=True)
class Job:
    """`settings` and `details` come from the job's key, so a step cannot read what its key omits."""

    inputs: Mapping[str, list[Path]]
    outputs: list[Path]
    settings: Mapping[str, Any]
    details: Mapping[str, Any]
    upstream: list[str]
    log: Path
    dataset: str | None = None  # in a study

    def input(self, name: str) -> Path:
        return self.inputs[name][0]

    def optional_input(self, name: str) -> Path | None:
        return next(iter(self.inputs.get(name, ())), None)

    def output(self, name: str) -> Path:
        return next(path for path in self.outputs if work.published_name(path) == name)

    def inputs_by_published_name(self, name: str) -> dict[str, Path]:
        return {work.published_name(path): path for path in self.inputs[name]}

    def tell(self, *lines: str) -> None:
        """Add to the log, which the user is shown when the job ends."""
        if self.dataset is not None:  # the rest, times every analysis, would bury the warnings
            lines = tuple(f"{self.dataset}: {line}" for line in lines if line.startswith("Warning"))
        with self.log.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.writelines(f"{line}\n" for line in lines)

    def require_unchanged(self, files: Mapping[str, list[list[str]]] | None = None) -> None:
        """Results are filed under the checksums taken at planning, so they must come from those bytes."""
        for role, identities in (self.details["files"] if files is None else files).items():
            for path, (planned, *_) in zip(self.inputs[role], identities, strict=True):
                if checksum(path) != planned:
                    raise InputError(f"{path}: the file changed while the run was under way. Run it again.")


def run_step(inputs: Any, outputs: Any, key: str, log: Any) -> None:
    """Run the step that the key names. `inputs` maps names to a path or a list of paths."""
    task = json.loads(key)
    given = dict(inputs.items()) | task["job"].get("undeclared", {})
    files = {name: [Path(v)] if isinstance(v, str) else list(map(Path, v)) for name, v in given.items()}
    dataset, told = task.get("study", {}).get("dataset"), (task["settings"], task["job"], task["upstream"])
    job = Job(files, list(map(Path, outputs)), *told, Path(log[0]), dataset)
    try:
        _perform(job, task)
        for path in job.outputs:
            work.seal(path)
    except Exception as error:
        with suppress(OSError):  # the disk may be full
            job.log.write_text(explanation(error) or traceback.format_exc(), "utf-8", "backslashreplace")
            if isinstance(error, InputError) and job.outputs:
                Path(work.root_of(job.outputs[0]), work.REFUSAL).touch()
        raise


def _perform(job: Job, task: Mapping[str, Any]) -> None:
    made = (path for role, paths in job.inputs.items() if role not in job.details["files"] for path in paths)
    try:
        if task["step"] not in _OVER_ANALYSES and (reason := void.reason_in(made)):
            raise TooFew(reason)
        import_module(f"rocequiv.steps.{task['step']}").run(job)
    except InputError as error:
        if job.dataset is None:
            raise
        if not (isinstance(error, TooFew) and task["study"]["may_be_void"]):
            raise InputError(f"Data set {job.dataset!r}: {error}") from None
        for path in job.outputs:
            void.write(path, str(error))
