rule figures:
    """Draw one figure. A process each, since Matplotlib's settings leak across threads."""
    input:
        tables=plan.tables,
    output:
        report(
            plan.shown.figures.path("figures/{figure}.svg"),
            caption="../report/figure.rst",
            category="Figures",
            labels=plan.shown.figure_labels,
        ),
        plan.shown.other_figure_files(),
    log:
        "<results>/work/logs/figures/{figure}.log",
    localrule: plan.resources.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("figures"),
    params:
        key=plan.shown.figure_key,
    script:
        "../../scripts/run_step.py"


rule latex:
    """Write the main tables as LaTeX."""
    input:
        tables=[*plan.tables, *plan.shown.combined],
    output:
        plan.shown.latex_files(),
    log:
        "<results>/work/logs/latex.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("latex"),
    params:
        key=lambda _: plan.shown.latex.key(),
    script:
        "../../scripts/run_step.py"
