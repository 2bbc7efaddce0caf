"""The tree of the areas between curves, and its bundles with their support."""

from rocequiv._base.files import write_json, write_text
from rocequiv.choice.bundles import bundles_table
from rocequiv.jobs.arrays import load_arrays
from rocequiv.jobs.job import Job
from rocequiv.results import Results
from rocequiv.steps.curve import stored_curves
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    curves = stored_curves(job)
    tree = results.area_tree
    resampled = [load_arrays(curves[name], "resampled")[0] for name in tree.names]
    write_tsv(bundles_table(tree, resampled, job.settings["margin"]), job.output("bundles.tsv"))
    write_tsv(results.areas(), job.output("by_area/areas.tsv"))
    write_text(job.output("by_area/tree.nwk"), tree.newick())
    stored = {"names": tree.names, "children": tree.children.tolist(), "area": tree.heights.tolist()}
    write_json(job.output("by_area/tree.json"), stored)
