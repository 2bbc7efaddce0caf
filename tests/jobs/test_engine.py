"""Each internal of Snakemake that jobs/engine.py relies on. Run this first when trying another version."""

import ast
import json
import re
from pathlib import Path

import pytest
from running import ROOT, call

from rocequiv.jobs import engine

# For each object of a running workflow: the attributes that we read, call or replace.
INTERNALS = {
    "workflow": """_build_dag _localrules archive async_run conda_base_path configfiles containerize dag
        deployment_settings dryrun execute execution_settings executor_plugin executor_settings
        is_main_process logger_manager modifier non_local_exec output_file_cache output_settings persistence
        register_envvars resource_settings rules scheduler scheduling_settings snakemake_tmp_dir
        storage_settings workflow_settings""",
    "workflow.modifier": "is_main_snakefile path_modifier pathvars rules",
    "workflow.modifier.pathvars": "apply",
    "workflow.modifier.path_modifier": "replace_prefix",
    "workflow.executor_plugin": "name",
    "workflow.deployment_settings": "deployment_method",
    "workflow.execution_settings": "keep_incomplete",
    "workflow.output_settings": "log_handler_settings verbose",
    "workflow.resource_settings": "cores default_resources local_cores nodes resources",
    "workflow.scheduling_settings": "scheduler",
    "workflow.storage_settings": "default_storage_provider",
    "workflow.workflow_settings": "cache",
    "workflow.logger_manager": "stop",
    "workflow.dag": "finished handle_log jobs needrun needrun_jobs ready_jobs update_conda_envs",
    "workflow.persistence": "cleanup_metadata finished started unlock",
    "workflow.output_file_cache": "get_outputfiles_and_cachefiles raise_cache_miss_exception",
    "workflow.scheduler": """_executor failed finished_jobs job_rate_limiter open_jobs progress
        remaining_jobs resources run schedule""",
    "workflow.scheduler.job_rate_limiter": "max_jobs timespan",
    "workflow.scheduler._executor": "printjob report_job_error report_job_submission report_job_success",
    "job": "is_group is_pipe_or_service_input jobid name output rule wildcards_dict",
    "job.rule": "cache name norun output",
    "job.rule.cache": "exists fetch output store",
    "RemoteExecutor": "cancel_jobs",
    "SubmittedJobInfo(job)": "external_jobid job",
    "DeploymentMethod": "APPTAINER CONDA",
    "cli": "args_to_api get_argument_parser parse_args",
    "cli.get_argument_parser().parse_args([])": "report",
}

SNAKEFILE = """
import json
from snakemake import cli
from snakemake.settings.types import DeploymentMethod
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

rule one:
    output: "one.txt"
    cache: True
    shell: "touch {output}"

onstart:
    (job,) = workflow.dag.jobs
    found = {}
    for owner in json.load(open("owners.json")):
        found[owner] = dir(eval(owner))
    json.dump(found, open("found.json", "w"))
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The attributes that each of those objects really has."""
    folder = tmp_path_factory.mktemp("engine")
    (folder / "Snakefile").write_text(SNAKEFILE)
    (folder / "owners.json").write_text(json.dumps(list(INTERNALS)))
    options = ["--cores", 1, "--scheduler", "greedy", "--cache"]
    call("snakemake", *options, cwd=folder, env={"SNAKEMAKE_OUTPUT_CACHE": str(folder)})
    return json.loads((folder / "found.json").read_text())


@pytest.mark.parametrize("owner", INTERNALS)
def test_snakemake_has_each_internal_that_we_use(found, owner):
    assert set(INTERNALS[owner].split()) - set(found[owner]) == set()


def test_the_engine_uses_no_internal_that_is_not_named_here(found):
    tree = ast.parse(Path(engine.__file__).read_text())
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    used |= {
        node.args[1].value
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("_wrap")
    }
    of_snakemake = {name for names in found.values() for name in names}
    named = {name for names in INTERNALS.values() for name in names.split()}
    of_our_own = {"cores", "is_module", "_workflow", "_rules"}
    of_python = {"__class__", "__name__", "code", "get", "items", "pop", "values"}
    assert used & of_snakemake - named - of_our_own - of_python == set()


def test_no_guard_hides_a_missing_internal_and_no_other_file_uses_one():
    assert not re.search(r"hasattr|AttributeError|getattr\(\w+, \w+,", Path(engine.__file__).read_text())
    for rules in (ROOT / "Snakefile", *(ROOT / "workflow" / "rules").glob("*.smk")):
        assert not re.search(r"\bworkflow\.(?!rst)\w", rules.read_text()), rules
