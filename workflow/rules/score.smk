CONTEXTS = stage("contexts", reads=["contexts"])


rule contexts:
    """Compute the context measures, which share most of their work."""
    input:
        candidates=CONTEXTS.needs("<results>/work/ingest-*/rows.tsv"),
        contexts=ancient(CONTEXTS.given("contexts")),
        extracted=CONTEXTS.needs("<results>/work/extract-*/contexts.npz", when=from_corpus),
    output:
        "<results>/work/contexts-{digest}/scores.npz",
    log:
        "<results>/work/logs/contexts-{digest}/contexts.log",
    cache: when_asked("omit-software")
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **CONTEXTS.resources,
    params:
        key=CONTEXTS.key,
    run:
        perform(input, output, params.key, log, conda_env)


SCORE = stage("score", job=one_measure)


rule score:
    """Score the candidates with one measure."""
    input:
        columns=SCORE.needs("<results>/work/ingest-*/columns.npz"),
        contexts=SCORE.needs(
            "<results>/work/contexts-*/scores.npz", only_for=lambda job: job["needs"] == "contexts"
        ),
    output:
        "<results>/work/score-{digest}/{measure}.npy",
    log:
        "<results>/work/logs/score-{digest}/{measure}.log",
    cache: when_asked("omit-software")
    localrule: True
    resources:
        **SCORE.resources,
    params:
        key=SCORE.key,
    run:
        perform(input, output, params.key, log)


COLLECT = stage(
    "collect", facts=lambda run: {"measures": list(run.by_token.values()), "left_out": run.left_out}
)
SCORE_TABLES = ["scores.tsv", "summary.json"]


rule collect:
    """Put the scores into one table, leaving out constant measures."""
    input:
        scores=COLLECT.needs("<results>/work/score-*/{measure}.npy", measure=each_measure),
        summary=COLLECT.needs("<results>/work/ingest-*/input.json"),
    output:
        expand("<results>/work/collect-{{digest}}/{name}", name=[*SCORE_TABLES, "scores.bin"]),
    log:
        "<results>/work/logs/collect-{digest}/collect.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **COLLECT.resources,
    params:
        key=COLLECT.key,
    run:
        perform(input, output, params.key, log, conda_env)


SHEET = stage(
    "sheet",
    reads=["annotation", "extract", "input", "seed"],
    facts=lambda run: {
        "directions": [[score.name, score.direction] for score in run.scores],
        "has_earlier_labels": has_earlier_labels(run),
    },
)


rule sheet:
    """Write the candidates that have no label, or a sample of them, as a sheet to fill in."""
    input:
        candidates=ancient(SHEET.given("candidates", when=has_earlier_labels)),
        gold=ancient(SHEET.given("gold", when=has_earlier_labels)),
        contexts=ancient(SHEET.given("contexts", when=has_earlier_labels)),
        score_files=ancient(SHEET.given("score_files", when=has_earlier_labels)),
        rows=SHEET.needs("<results>/work/ingest-*/rows.tsv"),
        summary=SHEET.needs("<results>/work/ingest-*/input.json"),
        indexes=SHEET.needs("<results>/work/index-*/{file}.npz", file=each_corpus_file, when=from_corpus),
        scores=SHEET.needs("<results>/work/score-*/{measure}.npy", measure=each_measure),
    output:
        multiext("<results>/work/sheet-{digest}/to_annotate", ".tsv", ".xlsx"),
    log:
        "<results>/work/logs/sheet-{digest}/sheet.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **SHEET.resources,
    params:
        key=SHEET.key,
    run:
        perform(input, output, params.key, log, conda_env)
