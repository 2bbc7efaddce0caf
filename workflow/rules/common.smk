import gc
import sys
from contextlib import contextmanager

from snakemake.settings.types import DeploymentMethod

from rocequiv.errors import InputError
from rocequiv.folder import ResultsFolder
from rocequiv.plan import Plan
from rocequiv.steps import BAD_INPUT, run_step
from rocequiv.steps.workers import run_in_worker


@contextmanager
def one_message():
    try:
        yield
    except InputError as error:
        sys.exit(f"{BAD_INPUT}{error}")


def users_files(role):
    """Their checksums are part of every path and key, so their time stamps do not matter."""
    return [ancient(path) for path in plan.inputs.declared(role)]


def when_asked(mode):
    """Rules marked for the cache would each print a warning in a run without --cache."""
    return mode if workflow.workflow_settings.cache is not None else False


def drop_idle_rate_limit():
    """Under any rate limit, every finished job leaves a timer that wakes the scheduler each second for good.

    With thousands of jobs that starves the real work, and no flag turns the limit off. With few, the timers
    help to fill many cores.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and limiter.max_jobs / limiter.timespan >= 100_000 and len(workflow.dag) > 200:
        workflow.scheduler.job_rate_limiter = None


# With "." as the results folder, Snakemake would warn of every single path.
logger.addFilter(lambda record: "starts with './'" not in str(record.msg))

# The graph of jobs is millions of long-lived objects, which the collector would search again and again.
gc.set_threshold(200_000)

folder = ResultsFolder(workflow.pathvars.get("results"))
with one_message():
    plan = Plan(
        config,
        on_cluster=workflow.resource_settings.nodes is not None,  # a local executor unsets it
        in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method,
        checksum=folder.checksum,
    )
if workflow.is_main_process:
    folder.forget_emptied_cache()


wildcard_constraints:
    measure=r"[\w-]+",
    figure=r"[\w-]+",
    a=r"[\w-]+",
    b=r"[\w-]+",


onstart:
    drop_idle_rate_limit()
    with one_message():
        folder.claim(plan.results, plan.inputs.paths())
