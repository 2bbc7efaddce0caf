rule cluster:
    """Build and cut the tree of each test."""
    input:
        tables=[plan.gather.path("pairs.tsv"), plan.tabulate.path("measures.tsv")],
    output:
        plan.tree_files,
    log:
        "<results>/work/logs/cluster.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("cluster"),
    params:
        key=lambda _: plan.cluster.key(),
    script:
        "../../scripts/run_step.py"
