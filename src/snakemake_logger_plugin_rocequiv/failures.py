"""What the console says about a job that failed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

_LAST_LINES = 8  # of a cluster's own log
_SNAKEMAKES_ADVICE = "For further error details see"


def read_log(folder: Path, logs: Sequence[str]) -> str:
    """The text of the first of these logs. A job with nothing to say writes none."""
    try:
        return (folder / logs[0]).read_text(encoding="utf-8", errors="replace").rstrip()
    except (OSError, IndexError):
        return ""


class Failure:
    """`fields` are those of Snakemake's event. The first log is the job's, and any other the cluster's."""

    def __init__(self, folder: Path, fields: Mapping[str, Any]) -> None:
        from rocequiv._base.errors import BAD_INPUT

        self._folder = folder
        self._logs = [
            log.removesuffix(" (check log file(s) for error details)") for log in fields["log"] if log
        ]
        self._cluster_says = (fields["rule_msg"] or "").partition(_SNAKEMAKES_ADVICE)[0].strip()
        self._cluster_id = fields["aux"].get("external_jobid")
        self.log_text = read_log(folder, self._logs)
        self.is_bad_input = self.log_text.startswith(BAD_INPUT)
        rule = fields["rule_name"]
        subject = Path(self._logs[0]).stem if self._logs else rule
        self.name = rule if rule.endswith(subject) else f"{rule} {subject}"

    def description(self, snakemakes_errors: Sequence[str]) -> str:
        if self.is_bad_input:
            return self.log_text
        on_cluster = f" (job {self._cluster_id} on the cluster)" if self._cluster_id else ""
        lines = [f"The job {self.name} failed{on_cluster}."]
        if self.log_text:
            lines += [self.log_text, f"Its log: {self._folder / self._logs[0]}"]
            return "\n".join(lines)
        lines += [self._cluster_says, *snakemakes_errors]
        for log in self._logs[1:]:
            last_lines = read_log(self._folder, [log]).splitlines()[-_LAST_LINES:]
            if last_lines:
                lines += [f"The cluster's log, {self._folder / log}, ends:", *(f"  {x}" for x in last_lines)]
        if self._cluster_id and len(self._logs) == 1:
            lines.append("It wrote no log of its own. See the scheduler's output for that job.")
        return "\n".join(line for line in lines if line)
