rule index:
    """Read one corpus file."""
    input:
        corpus=ancient(plan.corpus_file),
    output:
        plan.index.path("{file}.npz"),
    log:
        "<results>/work/logs/index/{file}.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("index"),
    params:
        key=plan.index_key,
    script:
        "../../scripts/run_step.py"


rule extract:
    """Merge the corpus's files; count, filter and label its bigrams."""
    input:
        indexes=plan.index_files(),
        corpus=users_files("corpus"),
        gold=users_files("gold"),
        stop_list=users_files("stop_list"),
    output:
        candidates=plan.extract.path("extracted.tsv"),
        contexts=plan.extract.path("contexts.npz"),
        summary=plan.extract.path("extraction.json"),
    log:
        "<results>/work/logs/extract.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("extract"),
    params:
        key=lambda _: plan.extract.key(undeclared=plan.inputs.undeclared("corpus", "gold", "stop_list")),
    script:
        "../../scripts/run_step.py"
