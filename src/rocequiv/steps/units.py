"""The units whose rows depend on one another."""

from rocequiv._base.files import read_json, write_json
from rocequiv.inputs import dependence
from rocequiv.jobs.arrays import save_units
from rocequiv.jobs.job import Job
from rocequiv.tables import read_tsv


def run(job: Job) -> None:
    summary, setting = read_json(job.input("summary")), job.settings["dependence"]
    candidates = read_tsv(job.input("candidates"), summary["text_columns"])
    described = dependence.describe(candidates, setting, summary["table"].get("unit"))
    units = dependence.units_in(candidates, described["columns"], setting == "auto")
    save_units(job.output("units.npz"), candidates["label"].to_numpy() == 1, units)
    write_json(job.output("dependence.json"), described)
    job.tell(*dependence.lines(described))
