RANKING = ["criteria", "confidence", "seed", "curves.partial_fpr"]
RANK = stage("rank", reads=[*RANKING, "margin", "prefer"], facts=measure_names)
RANK_FILES = ["ranks.tsv", "differences.tsv", "ranks.json"]


rule rank:
    """Rank the measures by each criterion, find the shortlist, and recommend one."""
    input:
        curves=RANK.needs("<results>/work/curve-*/{measure}.npz", measure=each_measure),
        summary=RANK.needs("<results>/work/collect-*/summary.json"),
    output:
        expand("<results>/work/rank-{{digest}}/{name}", name=RANK_FILES),
    log:
        "<results>/work/logs/rank-{digest}/rank.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **RANK.resources,
    params:
        key=RANK.key,
    run:
        perform(input, output, params.key, log, conda_env)


BREAKDOWN = stage("breakdown", reads=[*RANKING, "breakdown", "dependence"], facts=measure_names)
BREAKDOWN_FILES = ["breakdown.tsv", "breakdown.json"]


rule breakdown:
    """Rank them again within each level of some columns."""
    input:
        curves=BREAKDOWN.needs("<results>/work/curve-*/{measure}.npz", measure=each_measure),
        summary=BREAKDOWN.needs("<results>/work/collect-*/summary.json"),
        candidates=BREAKDOWN.needs("<results>/work/ingest-*/rows.tsv"),
    output:
        expand("<results>/work/breakdown-{{digest}}/{name}", name=BREAKDOWN_FILES),
    log:
        "<results>/work/logs/breakdown-{digest}/breakdown.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **BREAKDOWN.resources,
    params:
        key=BREAKDOWN.key,
    run:
        perform(input, output, params.key, log, conda_env)
