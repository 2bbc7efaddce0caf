PAIR = stage(
    "pair",
    reads=["inference", "confidence", "seed"],
    facts=lambda run: {"tests": sorted(run.tests)},
    job=lambda run, a, b: run.pairs.work(a, b),
)


rule pair:
    """Test one pair of measures, or a block of pairs."""
    input:
        curves=PAIR.needs("<results>/work/curve-*/{measure}.npz"),
    output:
        "<results>/work/pair-{digest}/{a}/{b}.json",
    log:
        "<results>/work/logs/pair-{digest}/{a}.{b}.log",
    cache: when_asked("omit-software")
    resources:
        **PAIR.resources,
    params:
        key=PAIR.key,
    run:
        perform(input, output, params.key, log)


GATHER = stage("gather", reads=["tests", "alpha", "margin", "clustering.adjust"])


rule gather:
    """Collect the pairs, and adjust their p-values for their number."""
    input:
        pairs=GATHER.needs("<results>/work/pair-*/{job}.json", job=pair_jobs),
        summary=GATHER.needs("<results>/work/collect-*/summary.json"),
    output:
        report("<results>/work/gather-{digest}/pairs.tsv", caption="../report/pairs.rst", category="Tables"),
    log:
        "<results>/work/logs/gather-{digest}/gather.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **GATHER.resources,
    params:
        key=GATHER.key,
    run:
        perform(input, output, params.key, log, conda_env)
