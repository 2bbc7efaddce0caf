"""Find the units, such as words or patients, whose rows depend on one another."""

from rocequiv._base.files import read_json, write_json
from rocequiv.inputs import dependence
from rocequiv.jobs.arrays import save_units
from rocequiv.jobs.job import Job
from rocequiv.tables import read_tsv


def run(job: Job) -> None:
    summary = read_json(job.input("summary"))
    candidates = read_tsv(job.input("candidates"), summary["text_columns"])
    found = dependence.found_columns(summary["table"])
    described = dependence.describe(candidates, job.settings["dependence"], found)
    labels = candidates["label"].to_numpy() == 1
    save_units(job.output("units.npz"), labels, dependence.units_of_run(candidates, described))
    write_json(job.output("dependence.json"), described)
    job.tell(*dependence.lines(described))
