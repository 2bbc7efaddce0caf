"""Imports run one way, and each step's digest covers the code that it can run."""

import pkgutil

import pytest

import rocequiv
from rocequiv.store import source

# From the top down; a part may import those of its own row and below.
LAYERS = [
    "cli",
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


def test_imports_run_down_the_layers_and_only_the_command_knows_snakemake():
    upward = [
        f"{module} imports {other}"
        for module in MODULES
        for other in source.imports_of(module)
        if (other == "snakemake" and ".cli." not in module)
        or (other.startswith("rocequiv.") and HEIGHT[other.split(".")[1]] > HEIGHT[module.split(".")[1]])
    ]
    assert len(MODULES) > 150 and not upward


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
