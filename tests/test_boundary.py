"""Imports run one way, and each step's digest covers the code that it can run."""

import pkgutil

import pytest

import rocequiv
from rocequiv import software

# From the top down; a part may import those of its own row and below.
LAYERS = [
    "cli reference comparing",
    "plan",
    "steps applying settings",
    "report",
    "study",
    "figures latex typeset",
    "plots",
    "results folder intake score_files software novelty",
    "combine choosing dependence",
    "choice",
    "clustering",
    "equivalence",
    "roc",
    "measures",
    "annotation",
    "corpus",
    "tables",
    "provenance options memory wording files locations errors moved",
]
HEIGHT = {part: -row for row, parts in enumerate(LAYERS) for part in parts.split()}
MODULES = [
    found.name for found in pkgutil.walk_packages(rocequiv.__path__, "rocequiv.") if "__" not in found.name
]


def test_imports_run_down_the_layers_and_only_the_command_knows_snakemake():
    upward = [
        f"{module} imports {other}"
        for module in MODULES
        for other in software.imports_of(module)
        if (other == "snakemake" and ".cli." not in module)
        or (other.startswith("rocequiv.") and HEIGHT[other.split(".")[1]] > HEIGHT[module.split(".")[1]])
    ]
    assert len(MODULES) > 150 and not upward


@pytest.mark.parametrize(
    "step", ["ingest", "score", "curve", "summarise", "pair", "gather", "cluster", "fold"]
)
def test_no_computing_step_depends_on_presentation(step):
    reached = software.reach(f"rocequiv.steps.{step}")
    assert "numpy" in reached and not {"matplotlib", "jinja2"} & reached
    assert not [
        name for name in reached if name.startswith(("rocequiv.figures", "rocequiv.plots", "rocequiv.report"))
    ]


def test_late_imports_and_registered_names_are_reached():
    assert {"rocequiv.equivalence.venkatraman", "scipy"} < software.reach("rocequiv.steps.pair")
    assert {"rocequiv.figures.lists", "rocequiv.plots.tree"} < software.reach("rocequiv.steps.figures")
    assert {"rocequiv.measures.context.windows", "rocequiv.steps.contexts"} < software.reach(
        "rocequiv.steps.score"
    )
    assert "sklearn" in software.reach("rocequiv.steps.fold")


def test_a_moved_module_is_the_same_under_both_names():
    from rocequiv.measures.context_statistics import ContextSettings

    from rocequiv.figures import latex

    assert (
        latex is pkgutil.resolve_name("rocequiv.latex")
        and ContextSettings is rocequiv.measures.ContextSettings
    )
