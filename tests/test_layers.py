"""Imports run one way, and each step's digest covers the code that it can run."""

import pkgutil
from graphlib import TopologicalSorter

import pytest
from running import ROOT

import rocequiv
from rocequiv.locations import PACKAGE
from rocequiv.store import source

# From the top down; a part may import those of its own row and below.
LAYERS = [
    "cli",
    "deposit",
    "verification",
    "plan",
    "steps",
    "jobs settings",
    "report",
    "latex",
    "figures",
    "study",
    "plots",
    "results",
    "store",
    "combine",
    "choice",
    "inputs",
    "clustering",
    "equivalence",
    "roc",
    "measures",
    "corpus",
    "tables",
    "_base locations",
]
HEIGHT = {part: -row for row, parts in enumerate(LAYERS) for part in parts.split()}
MODULES = [
    found.name for found in pkgutil.walk_packages(rocequiv.__path__, "rocequiv.") if "__" not in found.name
]


def test_imports_run_down_the_layers():
    upward = [
        f"{module} imports {other}"
        for module in MODULES
        for other in source.imports_of(module)
        if other.startswith("rocequiv.") and HEIGHT[other.split(".")[1]] > HEIGHT[module.split(".")[1]]
    ]
    assert len(MODULES) > 150 and not upward


def test_no_module_imports_itself_however_indirectly():
    graph = {module: set(source.imports_of(module)) & set(MODULES) for module in MODULES}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)  # a cycle raises CycleError


def test_one_module_imports_snakemake():
    assert [module for module in MODULES if "snakemake" in source.imports_of(module)] == [
        "rocequiv.jobs.engine"
    ]


def test_the_top_level_holds_only_folders():
    files = {path.name for path in PACKAGE.iterdir() if path.is_file()}
    assert files == {"__init__.py", "__init__.pyi", "__main__.py", "locations.py", "py.typed"}


def test_the_manual_names_each_layer():
    page = (ROOT / "docs" / "architecture.md").read_text()
    assert [folder for folder in HEIGHT if f"`{folder}/`" not in page] == ["locations"]


@pytest.mark.parametrize(
    "step", ["ingest", "score", "curve", "summarise", "pair", "gather", "cluster", "fold"]
)
def test_no_computing_step_depends_on_presentation(step):
    reached = source.reach(f"rocequiv.steps.{step}")
    assert "numpy" in reached and not {"matplotlib", "jinja2"} & reached
    assert not [
        name for name in reached if name.startswith(("rocequiv.figures", "rocequiv.plots", "rocequiv.report"))
    ]


def test_late_imports_and_registered_names_are_reached():
    assert {"rocequiv.equivalence.venkatraman", "scipy"} < source.reach("rocequiv.steps.pair")
    assert {"rocequiv.figures.lists", "rocequiv.plots.tree"} < source.reach("rocequiv.steps.figures")
    assert {"rocequiv.measures.context.windows", "rocequiv.steps.contexts"} < source.reach(
        "rocequiv.steps.score"
    )
    assert "sklearn" in source.reach("rocequiv.steps.fold")
