rule pair:
    """Test one pair of measures, or a block of pairs."""
    input:
        curves=plan.pair.inputs,
    output:
        plan.pair.stage.path("{a}/{b}.json"),
    log:
        "<results>/work/logs/pair/{a}.{b}.log",
    cache: when_asked("omit-software")
    resources:
        **plan.resources.of_pairs(plan.pair.size),
    params:
        key=plan.pair.key,
    run:
        run_in_worker(input, output, params.key, log)


rule gather:
    """Collect the pairs, and adjust their p-values for their number."""
    input:
        pairs=plan.pair_files,
        summary=plan.tabulate.path("summary.json"),
    output:
        report(plan.gather.path("pairs.tsv"), caption="../report/pairs.rst", category="Tables"),
    log:
        "<results>/work/logs/gather.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("gather"),
    params:
        key=lambda _: plan.gather.key(),
    script:
        "../../scripts/run_step.py"
