"""The reference page of the manual: python docs/reference.py > docs/reference.md"""

import dataclasses
import inspect
import re
import sys
from importlib import import_module
from typing import Any

_HEAD = """# Reference

These names are public, and keep working from release to release. `help(NAME)` has the full text.
Anything that is not listed here, or used in this manual, may change. `make docs` writes this page.
"""
_MODULES = (
    "",
    "roc",
    "equivalence",
    "clustering",
    "choice",
    "measures",
    "tables",
    "corpus",
    "combine",
    "results",
    "plots",
    "figures",
    "figures.drawing",
    "latex",
    "report",
    "study",
    "settings",
)


def page() -> str:
    parts, seen = [_HEAD], set()
    for module in (import_module(f"rocequiv.{name}".rstrip(".")) for name in _MODULES):
        rows, also = [], []
        for name in module.__all__:
            value = getattr(module, name)
            if (name, id(value)) in seen or not _is_documented(value):
                also.append(f"`{name}`")
            else:
                rows.append(f"| `{name}{_parameters(value)}` | {_summary(value)} |")
            seen.add((name, id(value)))
        table = ["| Name | What it is |", "|---|---|", *rows, ""] if rows else []
        rest = [f"Also: {', '.join(also)}.", ""] if also else []
        parts.append("\n".join([f"## {module.__name__}", "", _summary(module), "", *table, *rest]))
    return "\n".join(parts)


def _is_documented(value: Any) -> bool:
    return (inspect.isclass(value) or inspect.isfunction(value)) and value.__module__.startswith("rocequiv")


def _parameters(value: Any) -> str:
    if inspect.isclass(value) and (issubclass(value, Exception) or dataclasses.is_dataclass(value)):
        return ""
    signature = inspect.signature(value)
    bare = [
        p.replace(
            annotation=p.empty, default=... if callable(p.default) and p.default is not p.empty else p.default
        )
        for p in signature.parameters.values()
    ]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty)).replace(
        "Ellipsis", "..."
    )


def _summary(value: Any) -> str:
    first = re.split(r"\n\s*\n", inspect.getdoc(value) or "")[0]
    if dataclasses.is_dataclass(value):
        names = (f"`{field.name}`" for field in dataclasses.fields(value) if not field.name.startswith("_"))
        first += f" Fields: {', '.join(names)}."
    return " ".join(first.split()).replace("|", r"\|")


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
