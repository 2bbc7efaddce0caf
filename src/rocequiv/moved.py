"""Modules that have moved stay importable under their earlier names."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_MOVED = {
    "figures.latex": "latex",
    "figures.sheet": "figures.canvas",
    "steps.apply": "applying",
    **{
        f"measures.context_{name}": f"measures.context.{name}"
        for name in ("formulas", "statistics", "sums", "windows")
    },
}


class EarlierNames(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, *_: Any, **__: Any) -> ModuleSpec | None:
        package, _dot, name = fullname.partition(".")
        return ModuleSpec(fullname, self) if package == __package__ and name in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(
            f".{_MOVED[module.__name__.partition('.')[2]]}", __package__
        )
