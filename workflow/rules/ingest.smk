from rocequiv.plan.contents import for_ingest

INGEST = stage(
    "ingest",
    reads=["input"],
    facts=lambda run: for_ingest(run.settings, run.is_labelled, run.tests_left_out.values()),
)


rule ingest:
    """Read and check the candidates, and put them in canonical order."""
    input:
        candidates=ancient(INGEST.given("candidates")),
        gold=ancient(INGEST.given("gold")),
        contexts=ancient(INGEST.given("contexts")),
        score_files=ancient(INGEST.given("score_files")),
        extracted=INGEST.needs("<results>/work/extract-*/extracted.tsv", when=from_corpus),
        extraction=INGEST.needs("<results>/work/extract-*/extraction.json", when=from_corpus),
    output:
        candidates="<results>/work/ingest-{digest}/candidates.tsv",
        rows="<results>/work/ingest-{digest}/rows.tsv",
        disagreements="<results>/work/ingest-{digest}/disagreements.tsv",
        lines="<results>/work/ingest-{digest}/input_lines.txt",
        columns="<results>/work/ingest-{digest}/columns.npz",
        summary="<results>/work/ingest-{digest}/input.json",
    log:
        "<results>/work/logs/ingest-{digest}/ingest.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **INGEST.resources,
    params:
        key=INGEST.key,
    run:
        perform(input, output, params.key, log, conda_env)
