"""One fold of the combined classifier's cross-validation."""

from typing import Any

from rocequiv.combine import CombineOptions, fit_fold
from rocequiv.jobs.job import Job
from rocequiv.measures import orient
from rocequiv.results import Results


def training_arguments(results: Results) -> dict[str, Any]:
    """The data, and the settings with which a training set compares and clusters the measures."""
    settings = results.settings
    arguments = {
        "y_true": results.labels,
        "scores": orient(results.scores, results.directions),
        "options": CombineOptions.from_config(settings["combine"]),
        "method": settings["test"],
        "test_options": results.test_options,
        "alpha": settings["alpha"],
        "seed": settings["seed"],
        "dependence": results.units,
        **settings["clustering"],
    }
    if "margin" in settings:  # only the selection "bundles" reads it
        arguments["margin"] = settings["margin"]
    return arguments


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    found = fit_fold(
        fold=int(job.details["fold"]), fold_units=results.whole_units, **training_arguments(results)
    )
    found.save(job.outputs[0])
