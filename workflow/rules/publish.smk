rule publish:
    """Copy the finished results out of work/, and remove those that are now out of date."""
    input:
        files=plan.published,
    output:
        plan.stamp,
        [f"<results>/{name}" for name in plan.results],
    log:
        "<results>/work/logs/publish.log",
    localrule: True
    conda:
        "../../envs/rocequiv.yaml"
    resources:
        **plan.resources.of("publish"),
    params:
        key=lambda _: plan.publish.key(),
    script:
        "../../scripts/run_step.py"
