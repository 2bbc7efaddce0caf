"""The units whose rows depend on one another."""

from rocequiv import dependence
from rocequiv.files import write_json
from rocequiv.results import Results
from rocequiv.steps.arrays import save_units
from rocequiv.steps.job import Job


def run(job: Job) -> None:
    results = Results({"candidates.tsv": job.input("candidates"), "summary.json": job.input("summary")}, {})
    setting, candidates = job.settings["dependence"], results.candidates
    described = dependence.describe(candidates, setting, results.summary["table"].get("unit"))
    units = dependence.units_in(candidates, described["columns"], setting == "auto")
    save_units(job.output("units.npz"), results.labels, units)
    write_json(job.output("dependence.json"), described)
    job.tell(*dependence.lines(described))
