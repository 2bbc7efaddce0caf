rule ingest:
    """Read and check the candidates, and put them in canonical order."""
    input:
        candidates=rules.extract.output.candidates if plan.has_corpus else users_files("candidates"),
        extraction=rules.extract.output.summary if plan.has_corpus else [],
        gold=[] if plan.has_corpus else users_files("gold"),
        contexts=users_files("contexts"),
    output:
        candidates=plan.ingest.path("candidates.tsv"),
        columns=plan.ingest.path("columns.npz"),
        summary=plan.ingest.path("input.json"),
    log:
        "<results>/work/logs/ingest.log",
    localrule: plan.resources.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("ingest"),
    params:
        key=lambda _: plan.ingest.key(undeclared=plan.inputs.undeclared("candidates", "gold", "contexts")),
    script:
        "../../scripts/run_step.py"
