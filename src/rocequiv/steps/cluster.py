"""One test's tree, its classes and groups, and the proximity matrix in the order of the leaves."""

import json

from rocequiv._base.files import write_text
from rocequiv.clustering import cluster
from rocequiv.jobs.job import Job
from rocequiv.results import Results
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    comparison = Results(job.inputs_by_published_name("tables"), job.settings).comparison
    test = job.details["test"]
    found = cluster(comparison, method=test, alpha=job.settings["alpha"], **job.settings["clustering"])
    tree = found.tree
    order = found.table["measure"].tolist()
    proximity = comparison.proximity(method=test).loc[order, order]
    proximity.insert(0, "measure", order, allow_duplicates=True)
    files = {path.name: path for path in job.outputs}
    write_tsv(proximity, files["proximity.tsv"])
    write_tsv(found.table, files["clusters.tsv"])
    write_text(files["tree.nwk"], tree.newick())
    write_text(files["tree_log10.nwk"], tree.newick(log=True))
    stored = {
        "names": tree.names,
        "children": tree.children.tolist(),
        "log10_p": tree.log10_p.tolist(),
        "log10_cut": found.log10_cut,
    }
    write_text(files["tree.json"], json.dumps(stored, ensure_ascii=False) + "\n")
