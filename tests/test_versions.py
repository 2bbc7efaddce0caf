"""The lock files and the conda environment pin the same versions."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from running import ROOT

import rocequiv

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def locked(name):
    requirements = map(Requirement, (ROOT / "requirements" / name).read_text().splitlines())
    python = {"python_version": "3.11", "python_full_version": "3.11.0"}
    return {
        each.name: str(each.specifier).removeprefix("==")
        for each in requirements
        if not each.marker or each.marker.evaluate(python)
    }


def test_the_conda_environment_has_every_dependency_in_the_locked_version():
    *conda, pip = yaml.safe_load((ROOT / "envs/rocequiv.yaml").read_text())["dependencies"]
    entries = [re.fullmatch(r"([\w-]+)(?:\[\w+\])?=*(.*)", entry).groups() for entry in conda + pip["pip"]]
    pins = {canonicalize_name(name).removesuffix("-base"): version for name, version in entries}
    del pins["python"], pins["pip"]
    assert pins.items() <= locked("dev.lock").items()
    for needed in map(Requirement, PROJECT["dependencies"]):
        assert pins[needed.name] in needed.specifier
    assert locked("run.lock").items() <= locked("dev.lock").items()


def test_the_version_is_the_same_everywhere():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    assert rocequiv.__version__ == PROJECT["version"] == citation["version"]
    assert f"## {rocequiv.__version__}" in (ROOT / "CHANGELOG.md").read_text()
