rule report:
    """Write the findings as one page that needs no network."""
    input:
        tables=[*plan.tables, *plan.shown.combined],
        figures=plan.shown.figures_in_report(),
    output:
        plan.shown.report.path("report.html"),
    log:
        "<results>/work/logs/report.log",
    localrule: plan.resources.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("report"),
    params:
        key=lambda _: plan.shown.report.key(),
    script:
        "../../scripts/run_step.py"
