rule fold:
    """Choose measures and fit the models without one fold of the candidates, then score that fold."""
    input:
        tables=plan.score_tables,
    output:
        plan.shown.fold.path("{fold}.json"),
    log:
        "<results>/work/logs/fold/{fold}.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("fold"),
    params:
        key=lambda w: plan.shown.fold.key(fold=int(w.fold)),
    script:
        "../../scripts/run_step.py"


rule model:
    """Fit the combined classifier to all candidates."""
    input:
        tables=plan.score_tables,
    output:
        plan.shown.model.path("combined_model.json"),
    log:
        "<results>/work/logs/model.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("fold"),
    params:
        key=lambda _: plan.shown.model.key(),
    script:
        "../../scripts/run_step.py"


rule combine:
    """Compare the models out of fold."""
    input:
        folds=plan.shown.fold_files(),
        columns=rules.ingest.output.columns,
    output:
        plan.shown.combine_files(),
    log:
        "<results>/work/logs/combine.log",
    localrule: plan.resources.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("combine"),
    params:
        key=lambda _: plan.shown.combine.key(),
    script:
        "../../scripts/run_step.py"
