CURVE = stage("curve", reads=["inference.resamples", "seed"], job=one_measure)


rule curve:
    """One measure's ROC curve, and its resamples."""
    input:
        scores=CURVE.needs("<results>/work/score-*/{measure}.npy"),
        units=CURVE.needs("<results>/work/units-*/units.npz"),
    output:
        "<results>/work/curve-{digest}/{measure}.npz",
    log:
        "<results>/work/logs/curve-{digest}/{measure}.log",
    cache: when_asked("omit-software")
    localrule: graph.is_small
    resources:
        **CURVE.resources,
    params:
        key=CURVE.key,
    run:
        perform(input, output, params.key, log)


SUMMARISE = stage("summarise", reads=["curves", "confidence", "inference.resamples", "seed"], job=one_measure)


rule summarise:
    """One curve's areas, band, operating points and n-best lists."""
    input:
        curve=SUMMARISE.needs("<results>/work/curve-*/{measure}.npz"),
    output:
        "<results>/work/summarise-{digest}/{measure}.npz",
    log:
        "<results>/work/logs/summarise-{digest}/{measure}.log",
    cache: when_asked("omit-software")
    localrule: graph.is_small
    resources:
        **SUMMARISE.resources,
    params:
        key=SUMMARISE.key,
    run:
        perform(input, output, params.key, log)


TABULATE = stage("tabulate", facts=measure_names)
CURVE_TABLES = ["measures.tsv", "operating_points.tsv", "n_best.tsv", "bands.tsv"]


rule tabulate:
    """Collect the curves' numbers into tables."""
    input:
        curves=TABULATE.needs("<results>/work/summarise-*/{measure}.npz", measure=each_measure),
        summary=TABULATE.needs("<results>/work/collect-*/summary.json"),
    output:
        expand("<results>/work/tabulate-{{digest}}/{name}", name=CURVE_TABLES),
    log:
        "<results>/work/logs/tabulate-{digest}/tabulate.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **TABULATE.resources,
    params:
        key=TABULATE.key,
    run:
        perform(input, output, params.key, log, conda_env)
