CLUSTER = stage("cluster", reads=["alpha", "clustering"])
TREE_FILES = ["proximity.tsv", "clusters.tsv", "tree.nwk", "tree_log10.nwk", "tree.json"]


rule cluster:
    """Build and cut one test's tree."""
    input:
        tables=together(
            CLUSTER.needs("<results>/work/gather-*/pairs.tsv"),
            CLUSTER.needs("<results>/work/tabulate-*/measures.tsv"),
        ),
    output:
        expand("<results>/work/cluster-{{digest}}/by_test/{{test}}/{name}", name=TREE_FILES),
    log:
        "<results>/work/logs/cluster-{digest}/{test}.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **CLUSTER.resources,
    params:
        key=CLUSTER.key,
    run:
        perform(input, output, params.key, log, conda_env)


BUNDLE = stage("bundle", reads=["margin"], facts=measure_names)
BUNDLE_FILES = ["bundles.tsv", "by_area/areas.tsv", "by_area/tree.nwk", "by_area/tree.json"]


rule bundle:
    """Sort the curves that lie together into bundles."""
    input:
        curves=BUNDLE.needs("<results>/work/curve-*/{measure}.npz", measure=each_measure),
        summary=BUNDLE.needs("<results>/work/collect-*/summary.json"),
        tables=together(
            BUNDLE.needs("<results>/work/gather-*/pairs.tsv"),
            BUNDLE.needs("<results>/work/tabulate-*/measures.tsv"),
        ),
    output:
        expand("<results>/work/bundle-{{digest}}/{name}", name=BUNDLE_FILES),
    log:
        "<results>/work/logs/bundle-{digest}/bundle.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **BUNDLE.resources,
    params:
        key=BUNDLE.key,
    run:
        perform(input, output, params.key, log, conda_env)
