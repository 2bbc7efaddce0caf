"""Our own source files: what each imports, and a digest that ignores its comments and docstrings."""

import ast
import hashlib
import io
import json
import re
import sys
import tokenize
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypedDict

from rocequiv._base.files import checksum, read_json, write_text
from rocequiv.locations import PACKAGE, PIPELINE

_PYTHON = (".py", ".pyi")
_SUFFIXES = (*_PYTHON, ".smk", ".html", ".css", ".js")
# Registries name modules in strings, as in "rocequiv.figures.ranks:auroc".
_NAMED_MODULE = re.compile(r"(rocequiv(?:\.\w+)+)(:\w+)?")
# Parsing every file takes a second, so the outcome is kept beside Python's own bytecode.
_MEMO = PACKAGE / "__pycache__" / f"source.{sys.implementation.cache_tag}.json"


class _Parsed(TypedDict):
    digest: str
    imports: list[str]


@cache
def source_files() -> dict[str, Path]:
    """All our code, by names that are the same in a clone and in a wheel."""
    roots = {"package": PACKAGE, "rules": PIPELINE / "workflow" / "rules", "scripts": PIPELINE / "scripts"}
    found = {}
    for label, root in roots.items():
        for path in sorted(root.rglob("*")):
            name = path.relative_to(root)
            if name.parts[0] != "pipeline" and path.suffix in _SUFFIXES:
                found[f"{label}/{name.as_posix()}"] = path
    return found


def content_digest(file: Path) -> str:
    """A digest of a source file that changes only when its code does."""
    return (_all_parsed().get(file) or _parse(file))["digest"]


@cache
def imports_of(module: str) -> list[str]:
    """The modules that this one imports, at any depth of its code, or names in a string."""
    names = [name for file in files_of(module) for name in _all_parsed()[file]["imports"]]
    return [_module_in(module + name if name.startswith(".") else name) for name in names]


def reach(module: str) -> set[str]:
    """This module and all that it can load, however indirectly."""
    found: set[str] = set()
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += imports_of(name)
    return found


@cache
def files_of(module: str) -> list[Path]:
    """The source of one of our modules, with the stub of a lazy package. Empty for any other name."""
    top, *parts = module.split(".")
    if top != "rocequiv":
        return []
    path = PACKAGE.joinpath(*parts)
    candidates = (path / "__init__.py", path / "__init__.pyi", path.with_suffix(".py"))
    return [file for file in candidates if file in _all_parsed()]


@cache
def page_files_in(folder: Path) -> list[Path]:
    """The templates, styles and scripts that the modules of a folder can load."""
    found = [*folder.glob("assets/*"), *folder.glob("templates/*")]
    return [file for file in found if file.suffix in _SUFFIXES]


def _module_in(name: str) -> str:
    """Our module within a dotted name, or the top package of another library."""
    while "." in name and not files_of(name):
        name = name.rpartition(".")[0]
    return name


@cache
def _all_parsed() -> dict[Path, _Parsed]:
    remembered = read_json(_MEMO)
    parser = checksum(__file__)
    by_content: dict[str, _Parsed] = {}
    by_file = {}
    for file in source_files().values():
        key = f"{parser[:8]}-{checksum(file)}"
        by_content[key] = by_file[file] = remembered.get(key) or _parse(file)
    if by_content != remembered:
        with suppress(OSError):  # an installation may be read-only
            write_text(_MEMO, json.dumps(by_content))
    return by_file


def _parse(file: Path) -> _Parsed:
    text = file.read_text(encoding="utf-8")
    imports = []
    if file.suffix in _PYTHON:
        tree = ast.parse(text)
        _remove_docstrings(tree)
        imports = [name for node in ast.walk(tree) for name in _names_in(node)]
        text = ast.unparse(tree)
    elif file.suffix == ".smk":
        text = _rules_without_comments(text)
    return {"digest": hashlib.sha256(text.encode()).hexdigest(), "imports": imports}


def _remove_docstrings(tree: ast.Module) -> None:
    documentable = (ast.Module, ast.ClassDef, ast.FunctionDef)
    for node in ast.walk(tree):
        if isinstance(node, documentable) and ast.get_docstring(node) is not None:
            del node.body[0]


def _names_in(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        package = "." * node.level + (node.module or "")
        return [f"{package}.{alias.name}" for alias in node.names]
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        named = _NAMED_MODULE.fullmatch(node.value)
        return [named[1]] if named else []
    return []


def _rules_without_comments(text: str) -> str:
    """Snakemake's rules are no Python, but they are made of Python's tokens."""
    kept = []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        is_docstring = token.type == tokenize.STRING and token.line.lstrip().startswith('"""')
        if not is_docstring and token.type not in (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE):
            kept.append(token.string)
    return "\n".join(kept)
