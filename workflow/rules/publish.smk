PUBLISH = stage("publish", whole=True, facts=lambda whole: {"record": whole.record()}, job=layout)


rule publish:
    """Replace the published results as a set. They are no outputs, which Snakemake would remove first."""
    input:
        files=together(
            tables_for(PUBLISH),
            PUBLISH.needs("<results>/work/extract-*/contexts.npz", when=from_corpus),
            PUBLISH.needs(
                "<results>/work/occurrences-*/occurrences.tsv.gz",
                when=lambda run: run.has_corpus and run.settings["extract"]["occurrences"],
            ),
            PUBLISH.needs("<results>/work/ingest-*/disagreements.tsv", when=lambda run: run.annotators > 1),
            PUBLISH.needs(
                "<results>/work/sheet-*/to_annotate.{kind}",
                kind=lambda _: ["tsv", "xlsx"],
                when=lambda run: not run.is_labelled,
            ),
            PUBLISH.needs(
                "<results>/work/figures-*/figures/{figure}.{kind}",
                figure=lambda run: run.figures,
                kind=lambda run: [*run.settings["figures"]["formats"], "tsv"],
                when=presenting,
            ),
            PUBLISH.needs(
                "<results>/work/latex-*/tables/{table}", table=lambda run: run.latex, when=presenting
            ),
            PUBLISH.needs("<results>/work/combine-*/{name}", name=lambda _: COMBINED_TABLES, when=combining),
            PUBLISH.needs("<results>/work/model-*/combined_model.json", when=combining),
            PUBLISH.needs("<results>/work/ingest-*/input_lines.txt", when=presenting),
            PUBLISH.needs("<results>/work/report-*/report.html", when=presenting),
        ),
        study=study_results(PUBLISH) if graph.is_study else [],
        summary=PUBLISH.needs("<results>/work/ingest-*/input.json"),
    output:
        "<results>/work/publish-{digest}/done",
    log:
        "<results>/work/logs/publish-{digest}/publish.log",
    localrule: True
    resources:
        **PUBLISH.resources,
    params:
        key=PUBLISH.key,
    run:
        run_step(input, output, params.key, log)


STAMP = f"<results>/work/{PUBLISH.folder(plan)}/done"
PUBLISHED = published_names(PUBLISH)


rule result:
    """A published file, asked for by name. Having no action, this rule never removes it."""
    input:
        lambda wildcards: what_brings(wildcards.result),
    output:
        "<results>/{result}",
    wildcard_constraints:
        result="|".join(
            [
                *(re.escape(name) for name in sorted(PUBLISHED) if not name.startswith("analyses/")),
                *ON_REQUEST,
                *(["analyses/.+"] if graph.is_study else []),
            ]
        ),
    localrule: True
