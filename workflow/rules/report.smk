REPORT = stage(
    "report",
    reads=[
        *ANALYSIS,
        "input",
        "extract",
        "contexts",
        "formulas",
        "combine",
        "figures.draw",
        "prefer",
        "report",
    ],
    facts=lambda run: {
        "about": run.inputs.about()
        | {
            "versions": versions_in_brief(),
            "figures": run.figure_style,
            "study": run.analysis and run.analysis.in_study(),
        }
    },
)


rule report:
    """Write the findings as one page that needs no network."""
    input:
        tables=together(
            shown_by(REPORT),
            REPORT.needs("<results>/work/ingest-*/input_lines.txt"),
            REPORT.needs("<results>/work/combine-*/combined.tsv", when=combining),
        ),
        figures=REPORT.needs("<results>/work/figures-*/figures/{figure}.svg", figure=lambda run: run.figures),
    output:
        "<results>/work/report-{digest}/report.html",
    log:
        "<results>/work/logs/report-{digest}/report.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **REPORT.resources,
    params:
        key=REPORT.key,
    run:
        perform(input, output, params.key, log, conda_env)
