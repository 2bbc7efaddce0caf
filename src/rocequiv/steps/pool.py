"""All analyses of a study into its tables."""

from collections.abc import Iterator

from rocequiv._base.errors import InputError
from rocequiv._base.files import read_json
from rocequiv.jobs import void
from rocequiv.jobs.job import Job
from rocequiv.study.tables import Finished, write_study
from rocequiv.tables import read_tsv


def run(job: Job) -> None:
    planned = job.settings["analyses"]
    files = [{role: paths[at] for role, paths in job.inputs.items()} for at in range(len(planned))]
    reasons = [void.reason_in(own.values()) for own in files]
    left_out = [
        {"name": about["name"], "dataset": about["dataset"], "reason": reason}
        for about, reason in zip(planned, reasons, strict=True)
        if reason
    ]
    if all(reasons):
        raise InputError(f"No analysis has enough to compare. {planned[0]['name']}: {reasons[0]}")

    def finished() -> Iterator[Finished]:
        for about, own, reason in zip(planned, files, reasons, strict=True):
            if not reason:
                bundles = read_tsv(own["bundles"], ["measure"]).set_index("measure")["bundle"].to_dict()
                tables = read_tsv(own["ranks"], ["measure"]), read_tsv(own["differences"], ["a", "b"])
                yield Finished(
                    about, read_json(own["summary"]), read_json(own["dependence"]), *tables, bundles
                )

    write_study(finished(), left_out, job.settings, job.output)
