UNITS = stage("units", reads=["dependence"])


rule units:
    """Find the units whose rows depend on one another."""
    input:
        candidates=UNITS.needs("<results>/work/ingest-*/rows.tsv"),
        summary=UNITS.needs("<results>/work/ingest-*/input.json"),
    output:
        "<results>/work/units-{digest}/units.npz",
        "<results>/work/units-{digest}/dependence.json",
    log:
        "<results>/work/logs/units-{digest}/units.log",
    localrule: graph.is_small
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **UNITS.resources,
    params:
        key=UNITS.key,
    run:
        perform(input, output, params.key, log, conda_env)
