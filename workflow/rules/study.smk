# A study's own rules. Each serves all analyses at once, and `study` is a rocequiv.plan.StudyPlan.

POOL = stage(
    "pool",
    whole=True,
    reads=["criteria", "confidence", "alpha", "margin", "prefer", "curves.partial_fpr"],
    facts=lambda study: {"analyses": study.described()},
)


rule pool:
    """Pool the analyses within each data set, and then across data sets."""
    input:
        ranks=POOL.needs("<results>/work/rank-*/ranks.tsv"),
        differences=POOL.needs("<results>/work/rank-*/differences.tsv"),
        facts=POOL.needs("<results>/work/rank-*/ranks.json"),
        breakdown=POOL.needs("<results>/work/breakdown-*/breakdown.tsv"),
        measures=POOL.needs("<results>/work/tabulate-*/measures.tsv"),
        pairs=POOL.needs("<results>/work/gather-*/pairs.tsv", when=comparing),
        rows=POOL.needs("<results>/work/ingest-*/rows.tsv"),
        scores=POOL.needs("<results>/work/collect-*/scores.bin"),
        columns=POOL.needs("<results>/work/score-*/{measure}.npy", measure=each_measure),
        summary=POOL.needs("<results>/work/collect-*/summary.json"),
        dependence=POOL.needs("<results>/work/units-*/dependence.json"),
    output:
        expand("<results>/work/pool-{{digest}}/{name}", name=STUDY_TABLES),
    log:
        "<results>/work/logs/pool-{digest}/pool.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **POOL.resources,
    params:
        key=POOL.key,
    run:
        perform(input, output, params.key, log, conda_env)


SHOWN = ["alpha", "confidence", "margin", "names", "prefer", "curves.partial_fpr"]
CHARTS = stage("charts", whole=True, reads=SHOWN, facts=lambda study: {"figures": study.figure_style})


rule charts:
    """Draw one of the study's figures, and write its numbers."""
    input:
        tables=pooled(CHARTS),
    output:
        expand(
            "<results>/work/charts-{{digest}}/figures/{{figure}}.{kind}",
            kind=sorted({*plan.settings["figures"]["formats"], "svg", "tsv"}),
        ),
    log:
        "<results>/work/logs/charts-{digest}/{figure}.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **CHARTS.resources,
    params:
        key=CHARTS.key,
    run:
        perform(input, output, params.key, log, conda_env)


OVERVIEW = stage(
    "overview",
    whole=True,
    reads=SHOWN,
    facts=lambda study: {"figures": study.figure_style, "versions": versions_in_brief()},
)


rule overview:
    """Write the study's page, and its tables as LaTeX."""
    input:
        tables=pooled(OVERVIEW),
        figures=OVERVIEW.needs("<results>/work/charts-*/figures/{figure}.svg", figure=lambda _: STUDY_FIGURES),
    output:
        "<results>/work/overview-{digest}/report.html",
        expand("<results>/work/overview-{{digest}}/tables/{table}", table=STUDY_LATEX),
    log:
        "<results>/work/logs/overview-{digest}/overview.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **OVERVIEW.resources,
    params:
        key=OVERVIEW.key,
    run:
        perform(input, output, params.key, log, conda_env)
