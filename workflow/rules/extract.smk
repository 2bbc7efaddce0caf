from rocequiv.corpus import ExtractOptions

INDEX = stage(
    "index",
    reads=[f"extract.{key}" for key in ExtractOptions.READING_KEYS],
    job=lambda run, file: {"file": run.inputs.by_token[file].token},
)


rule index:
    """Read one corpus file."""
    input:
        corpus=ancient(INDEX.given("corpus")),
    output:
        "<results>/work/index-{digest}/{file}.npz",
    log:
        "<results>/work/logs/index-{digest}/{file}.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **INDEX.resources,
    params:
        key=INDEX.key,
    run:
        perform(input, output, params.key, log, conda_env)


EXTRACT = stage("extract", reads=["extract", "input", "annotation.further"])


rule extract:
    """Merge the corpus's files; count, filter and label its bigrams."""
    input:
        indexes=EXTRACT.needs("<results>/work/index-*/{file}.npz", file=each_corpus_file),
        corpus=ancient(EXTRACT.given("corpus")),
        gold=ancient(EXTRACT.given("gold")),
        stop_list=ancient(EXTRACT.given("stop_list")),
    output:
        candidates="<results>/work/extract-{digest}/extracted.tsv",
        contexts="<results>/work/extract-{digest}/contexts.npz",
        summary="<results>/work/extract-{digest}/extraction.json",
    log:
        "<results>/work/logs/extract-{digest}/extract.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **EXTRACT.resources,
    params:
        key=EXTRACT.key,
    run:
        perform(input, output, params.key, log, conda_env)


OCCURRENCES = stage("occurrences", reads=["extract"])


rule occurrences:
    """On request: write each candidate's sentences."""
    input:
        indexes=OCCURRENCES.needs("<results>/work/index-*/{file}.npz", file=each_corpus_file),
        candidates=OCCURRENCES.needs("<results>/work/extract-*/extracted.tsv"),
        summary=OCCURRENCES.needs("<results>/work/extract-*/extraction.json"),
    output:
        "<results>/work/occurrences-{digest}/occurrences.tsv.gz",
    log:
        "<results>/work/logs/occurrences-{digest}/occurrences.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **OCCURRENCES.resources,
    params:
        key=OCCURRENCES.key,
    run:
        perform(input, output, params.key, log, conda_env)
