ANALYSIS = ["tests", "alpha", "confidence", "seed", "margin", "inference", "curves", "clustering", "names"]
FIGURES = stage(
    "figures",
    reads=[*ANALYSIS, "input.positive", "input.negative"],
    facts=lambda run: {"figures": run.figure_style},
)
# The reports need the SVG whatever formats are published.
FORMATS = sorted({kind for run in graph.plans for kind in run.settings["figures"]["formats"]} - {"svg"})


rule figures:
    """Draw one figure, and write its numbers."""
    input:
        tables=shown_by(FIGURES),
    output:
        report(
            "<results>/work/figures-{digest}/figures/{figure}.svg",
            caption="../report/figure.rst",
            category="Figures",
            labels=lambda w: {"figure": w.figure, "shows": caption(w.figure)},
        ),
        expand("<results>/work/figures-{{digest}}/figures/{{figure}}.{kind}", kind=[*FORMATS, "tsv"]),
    log:
        "<results>/work/logs/figures-{digest}/{figure}.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **FIGURES.resources,
    params:
        key=FIGURES.key,
    run:
        perform(input, output, params.key, log, conda_env)


LATEX = stage("latex", reads=[*ANALYSIS, "figures.table_style"])


rule latex:
    """Write one of the main tables as LaTeX."""
    input:
        tables=together(shown_by(LATEX), LATEX.needs("<results>/work/combine-*/combined.tsv", when=combining)),
    output:
        "<results>/work/latex-{digest}/tables/{table}",
    log:
        "<results>/work/logs/latex-{digest}/{table}.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **LATEX.resources,
    params:
        key=LATEX.key,
    run:
        perform(input, output, params.key, log, conda_env)
