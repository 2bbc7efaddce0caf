from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


# Checks the configuration, lays it over config.yaml, and works out the plan that the rules declare.
include: "workflow/rules/common.smk"
include: "workflow/rules/extract.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/curve.smk"
include: "workflow/rules/pair.smk"
include: "workflow/rules/cluster.smk"
include: "workflow/rules/combine.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        rules.publish.output,
