"""The combined classifier fitted to all candidates, with what `rocequiv apply` needs to feed it."""

from dataclasses import replace

from rocequiv.combine import fit_model
from rocequiv.jobs.job import Job
from rocequiv.measures.described import KEYS
from rocequiv.results import Results
from rocequiv.steps.fold import training_arguments


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    model = fit_model(**training_arguments(results))
    described = results.summary["measures"]
    measures = {name: {key: described[name][key] for key in KEYS} for name in model.measures}
    metadata = {"measures": measures, "contexts": job.settings["contexts"]}
    replace(model, metadata=metadata).save(job.outputs[0])
