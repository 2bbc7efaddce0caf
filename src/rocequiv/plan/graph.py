"""The stages that the rules declare, and from them each job's paths, key and resources.

A stage works in the folder work/NAME-DIGEST. The digest covers the settings that it reads, its code and the
stages whose files it needs. So an old file is never used after a change, and analyses that need the same
work from a stage share its jobs.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import digest
from rocequiv.plan.inputs import InputFile, without_paths
from rocequiv.plan.plan import Plan
from rocequiv.plan.resources import is_small
from rocequiv.plan.study import StudyPlan
from rocequiv.store import software
from rocequiv.store.source import content_digest

Details = dict[str, Any]
Run = Any  # a Plan; in a stage of the whole, perhaps a StudyPlan


@dataclass(frozen=True)
class _Need:
    """The arguments of one call of `Stage.needs`."""

    pattern: str
    stage: str
    when: Callable[[Run], bool]
    only_for: Callable[[Details], bool] | None
    each: dict[str, Callable[[Run], Iterable[Any]]]


class Graph:
    """The stages of a workflow. `whole` is the study, or else the one analysis."""

    def __init__(
        self, plans: Sequence[Plan], study: StudyPlan | None = None, *, declares_resources: bool = True
    ) -> None:
        self.plans = plans
        self.whole = study or plans[0]
        self.is_study = study is not None
        self.declares_resources = declares_resources
        self.stages: dict[str, Stage] = {}
        self.is_small = is_small([plan.resources for plan in self.plans])

    def folders(self) -> set[str]:
        return {stage.folder(run) for stage in self.stages.values() for run in stage.runs}

    def with_context(self, key: str, output: str) -> str:
        """A job's key, plus the data set that it serves in a study. The cache must not see that addition."""
        if not self.is_study:
            return key
        task = json.loads(key)
        stage = self.stages[task["step"]]
        if stage.is_whole:
            return key
        runs = stage.runs_in(re.findall(rf"work/({stage.name}-\w+)/", output)[-1])
        may_be_skipped = stage.name != "ingest" or all(run.is_narrowed for run in runs)
        context = {"dataset": runs[0].analysis.dataset, "may_be_skipped": may_be_skipped}
        return json.dumps(task | {"study": context})


class Stage:
    """What one rule reads. `run` in the rules is a `Plan`.

    Parameters
    ----------
    reads : the dotted keys of the settings that the step is given
    facts : gives further facts about the run, which the step finds among its settings
    job : gives one job's details, from the run and the job's wildcards; by default the wildcards
    rules : the file that declares the rule
    whole : whether it serves a whole study at once. What it needs of other stages, it needs of each analysis
    """

    def __init__(
        self,
        graph: Graph,
        name: str,
        rules: Path,
        *,
        reads: Sequence[str] = (),
        facts: Callable[[Run], Details] = lambda run: {},
        job: Callable[..., Details] | None = None,
        whole: bool = False,
    ) -> None:
        self.name = name
        self.is_whole = whole
        self.runs: list[Run] = [graph.whole] if whole else list(graph.plans)
        self._graph = graph
        self._reads = reads
        self._facts = facts
        self._job = job
        self._code = digest(
            [software.code_of(f"rocequiv.steps.{name}"), _planning_code(), content_digest(rules)]
        )
        self._needs: list[_Need] = []
        self._roles: dict[str, Callable[[Run], bool]] = {}
        # Snakemake asks for these again and again.
        self.folder = cache(self._find_folder)
        self._identity = cache(self._find_identity)
        self._located = lru_cache(maxsize=1024)(self._locate)
        graph.stages[name] = self

    def needs(
        self,
        pattern: str,
        *,
        when: Callable[[Run], bool] = lambda run: True,
        only_for: Callable[[Details], bool] | None = None,
        **each: Callable[[Run], Iterable[Any]],
    ) -> Callable[[Any], list[str]]:
        """An input function for files of another stage, whose folder the pattern gives as NAME-*.

        As in `expand`, each keyword gives a placeholder's values; other placeholders are the job's own.
        `when` says which runs need the files. `only_for` says which jobs do, and their wildcards must then
        change whenever the files' content would.
        """
        need = _Need(pattern, re.findall(r"work/(\w+)-\*/", pattern)[0], when, only_for, each)
        self._needs.append(need)
        return lambda wildcards: self._paths(need, *self.locate(wildcards))

    def given(
        self, role: str, *, when: Callable[[Run], bool] = lambda run: True
    ) -> Callable[[Any], list[str]]:
        """An input function for the user's files. Their content is in the digest or the wildcard `file`."""
        self._roles[role] = when

        def paths(wildcards: Any) -> list[str]:
            files = self._files(*self.locate(wildcards))[role]
            return [str(file.path) for file in files] if _can_be_declared(files) else []

        return paths

    def inputs(self, run: Run) -> list[str]:
        """All that a stage of one job needs from the stages of this analysis, or from those of the study."""
        is_study = isinstance(run, StudyPlan)
        needs = [need for need in self._needs if self._graph.stages[need.stage].is_whole == is_study]
        return [path for need in needs for path in self._paths_in(need, run, {})]

    def runs_in(self, folder: str) -> list[Run]:
        return self._runs.get(folder, [])

    def key(self, wildcards: Any) -> str:
        """The one parameter of a job. It is all that the step is given, and what Snakemake's cache hashes."""
        run, details = self.locate(wildcards)
        by_role = self._files(run, details)
        undeclared = {
            role: [str(file.path) for file in files]
            for role, files in by_role.items()
            if not _can_be_declared(files)
        }
        job = details | {"undeclared": undeclared, "files": _identities(by_role)}
        return json.dumps({**self._identity(run), "job": job}, sort_keys=True)

    @property
    def resources(self) -> Details:
        """The rule's resources. Working them out for every job costs time, so it is done only if needed."""
        if not self._graph.declares_resources:
            return {}

        def declared(kind: str) -> Callable[..., int]:
            def amount(wildcards: Any, attempt: int) -> int:
                run, details = self.locate(wildcards)
                return run.resources.request(self.name, details, attempt)[kind]

            return amount

        hpc = self._graph.whole.settings["hpc"]
        names = {f"slurm_{key}": str(hpc[key]) for key in ("account", "partition") if hpc[key]}
        return {kind: declared(kind) for kind in ("mem_mb", "runtime")} | names

    def locate(self, wildcards: Any) -> tuple[Run, Details]:
        """A run that has this job, and the job's details."""
        return self._located(tuple(wildcards.items()))

    def _locate(self, wildcards: tuple[tuple[str, str], ...]) -> tuple[Run, Details]:
        own = dict(wildcards)
        folder = f"{self.name}-{own.pop('digest')}"
        for run in self.runs_in(folder):
            try:
                return run, own | (self._job(run, **own) if self._job else {})
            except LookupError:
                continue
        raise InputError(f"work/{folder} belongs to other settings, input or code. Start the run again.")

    @cached_property
    def _runs(self) -> dict[str, list[Run]]:
        runs: dict[str, list[Run]] = {}
        for run in self.runs:
            runs.setdefault(self.folder(run), []).append(run)
        return runs

    def _find_folder(self, run: Run) -> str:
        return f"{self.name}-{digest(self._identity(run))}"

    def _find_identity(self, run: Run) -> Details:
        settings: Details = {}
        available = without_paths(run.settings)
        for dotted in self._reads:
            section, _, key = dotted.partition(".")
            if key:
                settings[section] = settings.get(section, {}) | {key: available[section][key]}
            else:
                settings[section] = available[section]
        upstream = {
            self._graph.stages[need.stage].folder(each)
            for need in self._needs
            for each in self._served(need, run)
            if need.when(each) and not need.only_for
        }
        files = {} if self._job else self._files(run, {})
        return {
            "step": self.name,
            "settings": settings | self._facts(run),
            "files": _identities(files),
            "upstream": sorted(upstream),
            "code": [self._code, run.environment],
        }

    def _files(self, run: Run, details: Details) -> dict[str, list[InputFile]]:
        """The user's files that a job reads, by their role."""
        if "file" in details:
            return {role: [run.inputs.by_token[details["file"]]] for role in self._roles}
        return {role: run.inputs.files[role] if when(run) else [] for role, when in self._roles.items()}

    def _served(self, need: _Need, run: Run) -> list[Run]:
        return self._graph.stages[need.stage].runs if self.is_whole else [run]

    def _paths(self, need: _Need, run: Run, details: Details) -> list[str]:
        return [path for each in self._served(need, run) for path in self._paths_in(need, each, details)]

    def _paths_in(self, need: _Need, run: Run, details: Details) -> list[str]:
        if not need.when(run) or (need.only_for and not need.only_for(details)):
            return []
        pattern = need.pattern.replace(f"{need.stage}-*", self._graph.stages[need.stage].folder(run))
        names = re.findall(r"\{(\w+)\}", pattern)
        choices = []
        for name in names:
            values = list(need.each[name](run)) if name in need.each else details[name]
            choices.append(values if isinstance(values, list) else [values])
        return [pattern.format_map(dict(zip(names, choice, strict=True))) for choice in product(*choices)]


def _can_be_declared(files: list[InputFile]) -> bool:
    """In an input, Snakemake would expand {x} and <x>. A job gets such paths through its key instead."""
    return not any(set("{}<>") & set(str(file.path)) for file in files)


def _identities(by_role: dict[str, list[InputFile]]) -> Details:
    return {role: [file.identity for file in files] for role, files in by_role.items()}


@cache
def _planning_code() -> list[str]:
    return [content_digest(path) for path in sorted(Path(__file__).resolve().parent.glob("*.py"))]
