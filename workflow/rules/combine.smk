LEARNING = ["combine", "inference", "alpha", "clustering", "seed"]


FOLD = stage("fold", reads=LEARNING, facts=how_to_select)


rule fold:
    """Choose measures and fit the models without one fold of the candidates, then score that fold."""
    input:
        tables=together(
            FOLD.needs("<results>/work/ingest-*/candidates.tsv"),
            FOLD.needs("<results>/work/units-*/dependence.json"),
            FOLD.needs("<results>/work/collect-*/{name}", name=lambda _: SCORE_TABLES),
        ),
    output:
        "<results>/work/fold-{digest}/{fold}.json",
    log:
        "<results>/work/logs/fold-{digest}/{fold}.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **FOLD.resources,
    params:
        key=FOLD.key,
    run:
        perform(input, output, params.key, log, conda_env)


MODEL = stage("model", reads=[*LEARNING, "contexts"], facts=how_to_select)


rule model:
    """Fit the combined classifier to all candidates."""
    input:
        tables=together(
            MODEL.needs("<results>/work/ingest-*/candidates.tsv"),
            MODEL.needs("<results>/work/units-*/dependence.json"),
            MODEL.needs("<results>/work/collect-*/{name}", name=lambda _: SCORE_TABLES),
        ),
    output:
        "<results>/work/model-{digest}/combined_model.json",
    log:
        "<results>/work/logs/model-{digest}/model.log",
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **MODEL.resources,
    params:
        key=MODEL.key,
    run:
        perform(input, output, params.key, log, conda_env)


COMBINE = stage("combine", reads=["confidence"])
COMBINED_TABLES = ["combined.tsv", "combined_predictions.tsv", "combined_selections.tsv"]


rule combine:
    """Compare the models out of fold."""
    input:
        folds=COMBINE.needs(
            "<results>/work/fold-*/{fold}.json",
            fold=lambda run: range(1, run.settings["combine"]["folds"] + 1),
        ),
        units=COMBINE.needs("<results>/work/units-*/units.npz"),
        candidates=COMBINE.needs("<results>/work/ingest-*/rows.tsv"),
    output:
        expand("<results>/work/combine-{{digest}}/{name}", name=COMBINED_TABLES),
    log:
        "<results>/work/logs/combine-{digest}/combine.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **COMBINE.resources,
    params:
        key=COMBINE.key,
    run:
        perform(input, output, params.key, log, conda_env)
