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
