"""For each test the tree, its classes and groups, and the proximity matrix in its leaf order."""

import json

from rocequiv.clustering import cluster
from rocequiv.files import write_text
from rocequiv.results import Results
from rocequiv.steps.job import Job
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    results = Results(job.inputs_by_published_name("tables"), job.settings)
    for test in results.tests:
        found = cluster(
            results.comparison, method=test, alpha=job.settings["alpha"], **job.settings["clustering"]
        )
        order = found.table["measure"].tolist()
        proximity = results.comparison.proximity(method=test).loc[order, order]
        proximity.insert(0, "measure", order, allow_duplicates=True)
        folder, tree = f"by_test/{test}/", found.tree
        for place in (folder, "") if test == results.tests[0] else (folder,):
            write_tsv(proximity, job.output(f"{place}proximity.tsv"))
            write_tsv(found.table, job.output(f"{place}clusters.tsv"))
        write_text(job.output(f"{folder}tree.nwk"), tree.newick())
        write_text(job.output(f"{folder}tree_log10.nwk"), tree.newick(log=True))
        stored = {
            "names": tree.names,
            "children": tree.children.tolist(),
            "log10_p": tree.log10_p.tolist(),
            "log10_cut": found.log10_cut,
        }
        write_text(job.output(f"{folder}tree.json"), json.dumps(stored, ensure_ascii=False) + "\n")
