rule curve:
    """One measure's ROC curve, areas, operating points and resamples."""
    input:
        scores=plan.score.path("{measure}.npy"),
        columns=rules.ingest.output.columns,
    output:
        plan.curve.path("{measure}.npz"),
    log:
        "<results>/work/logs/curve/{measure}.log",
    cache: when_asked("omit-software")
    localrule: plan.resources.is_small
    resources:
        **plan.resources.of("curve"),
    params:
        key=plan.curve_key,
    run:
        run_step(input, output, params.key, log)


rule tabulate:
    """Collect the measures into tables, leaving out constant ones."""
    input:
        scores=plan.score_files(),
        curves=plan.curve_files(),
        summary=rules.ingest.output.summary,
    output:
        plan.measure_tables,
    log:
        "<results>/work/logs/tabulate.log",
    localrule: plan.resources.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("tabulate"),
    params:
        key=lambda _: plan.tabulate.key(),
    script:
        "../../scripts/run_step.py"
