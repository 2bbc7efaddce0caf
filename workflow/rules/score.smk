rule contexts:
    """Compute the context measures, which share most of their work."""
    input:
        candidates=rules.ingest.output.candidates,
        contexts=rules.extract.output.contexts if plan.has_corpus else users_files("contexts"),
    output:
        plan.contexts.path("scores.npz"),
    log:
        "<results>/work/logs/contexts.log",
    cache: when_asked("omit-software")
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("contexts"),
    params:
        key=lambda _: plan.contexts.key(undeclared=plan.inputs.undeclared("contexts")),
    script:
        "../../scripts/run_step.py"


rule score:
    """Score the candidates with one measure."""
    input:
        source=plan.score_source,
    output:
        plan.score.path("{measure}.npy"),
    log:
        "<results>/work/logs/score/{measure}.log",
    cache: when_asked("omit-software")
    localrule: True
    resources:
        **plan.resources.of("score"),
    params:
        key=plan.score_key,
    run:
        run_step(input, output, params.key, log)


rule sheet:
    """Without labels: write the candidates and their scores for annotation."""
    input:
        candidates=rules.ingest.output.candidates,
        scores=plan.score_files(),
    output:
        plan.sheet.paths("to_annotate.tsv", "to_annotate.xlsx"),
    log:
        "<results>/work/logs/sheet.log",
    localrule: plan.resources.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("sheet"),
    params:
        key=lambda _: plan.sheet.key(),
    script:
        "../../scripts/run_step.py"
