from snakemake.utils import min_version

from rocequiv.locations import DEFAULTS

min_version("9.27")


configfile: str(DEFAULTS)  # config.yaml, beside this file


report: "workflow/report/workflow.rst"


# Checks the configuration, and explains how the rules below are written.
include: "workflow/rules/common.smk"
include: "workflow/rules/extract.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/units.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/curve.smk"
include: "workflow/rules/rank.smk"
include: "workflow/rules/pair.smk"
include: "workflow/rules/cluster.smk"
include: "workflow/rules/combine.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


if graph.is_study:

    include: "workflow/rules/study.smk"


include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        STAMP,


session.attach(PUBLISHED)


onstart:
    session.on_start()
