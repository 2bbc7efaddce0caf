"""What a step is given, and how it reports."""

import json
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, TooFew, explanation
from rocequiv._base.files import checksum
from rocequiv._base.questions import Ambiguous
from rocequiv.jobs import refusal, skipped
from rocequiv.store import work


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

    def working_inputs(self) -> list[Path]:
        """The inputs that other jobs wrote, as opposed to the user's files."""
        users_roles = self.details["files"]
        return [path for role, paths in self.inputs.items() if role not in users_roles for path in paths]

    def tell(self, *lines: str) -> None:
        """Add to the job's log, which the user is shown when the job ends."""
        if self.dataset is not None:
            # The other lines, repeated for every analysis of a study, would bury the warnings.
            lines = tuple(f"{self.dataset}: {line}" for line in lines if line.startswith("Warning"))
        if lines:
            self.log.parent.mkdir(parents=True, exist_ok=True)
            with self.log.open("a", encoding="utf-8", errors="backslashreplace") as log:
                log.writelines(f"{line}\n" for line in lines)

    def require_unchanged(self, files: Mapping[str, list[list[str]]] | None = None) -> None:
        """Results are filed under the checksums taken at planning, so they must come from those bytes."""
        for role, identities in (self.details["files"] if files is None else files).items():
            for path, (planned, *_) in zip(self.inputs[role], identities, strict=True):
                if checksum(path) != planned:
                    raise InputError(f"{path}: the file changed while the run was under way. Run it again.")


def run_step(inputs: Mapping[str, Any], outputs: Sequence[str], key: str, log: Sequence[str]) -> None:
    """Run the step that the key names. `inputs` maps names to a path or to a list of paths."""
    task = json.loads(key)
    given = dict(inputs.items()) | task["job"].get("undeclared", {})
    job = Job(
        inputs={name: _as_paths(value) for name, value in given.items()},
        outputs=_as_paths(outputs),
        settings=task["settings"],
        details=task["job"],
        upstream=task["upstream"],
        log=Path(log[0]),
        dataset=task.get("study", {}).get("dataset"),
    )
    try:
        work.require_intact(job.working_inputs())
        if job.dataset is None:
            _run(task["step"], job)
        else:
            _run_in_study(task["step"], job, task["study"]["may_be_skipped"])
        work.record(job.outputs)
    except Exception as error:
        with suppress(OSError):  # the disk may be full
            _report(error, job)
        raise


def _as_paths(value: str | Sequence[str]) -> list[Path]:
    return [Path(value)] if isinstance(value, str) else [Path(path) for path in value]


def _run(step: str, job: Job) -> None:
    import_module(f"rocequiv.steps.{step}").run(job)


def _run_in_study(step: str, job: Job, may_be_skipped: bool) -> None:
    """An analysis with too few rows is skipped. Any other error names its data set."""
    try:
        if reason := skipped.reason_in(job.working_inputs()):
            raise TooFew(reason)
        _run(step, job)
    except Ambiguous as error:
        raise error.in_dataset(job.dataset) from None
    except InputError as error:
        if not (isinstance(error, TooFew) and may_be_skipped):
            raise InputError(f"Data set {job.dataset!r}: {error}") from None
        for path in job.outputs:
            skipped.write(path, str(error))


def _report(error: Exception, job: Job) -> None:
    if isinstance(error, InputError) and job.outputs:
        refusal.save(error, Path(work.place_of(job.outputs[0]).root, work.REFUSAL))
    job.log.parent.mkdir(parents=True, exist_ok=True)
    job.log.write_text(explanation(error) or traceback.format_exc(), "utf-8", "backslashreplace")
