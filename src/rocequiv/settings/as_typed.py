"""Settings that hold the user's own words and codes, which YAML must not turn into something else.

YAML reads the site 010 as the number 8, and the country NO as false. Either would select the wrong rows.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from rocequiv._base.options import KeyPath

_TEXT = "tag:yaml.org,2002:str"
_MERGE = "tag:yaml.org,2002:merge"
# These may also stand inside study.datasets and study.vary.
_MATCHED_WITH_CELLS = re.compile(
    r"(^|\.)input\.(gold_format\.)?(where|positive|negative|missing_values|not_missing|levels)(\.|$)"
)
_ALWAYS_TEXT = re.compile(
    r"(^|\.)(extract\.(stop_words|language|relations|mwe_categories)|hpc\.(account|partition))$|^names\."
)
# What reads the same as a value and as text.
_PLAIN_VALUE = re.compile(r"true|false|0|-?[1-9]\d*|-?(0|[1-9]\d*)\.(\d*[1-9]|0)")
_NO_VALUE = ("", "~", "null")


def keep_as_typed(root: yaml.Node, parents: KeyPath = ()) -> None:
    """Mark as text all keys of a document, and the values that YAML would change."""
    for _, node in list(_retyped(root, parents)):
        node.tag = _TEXT


def typed_texts(root: yaml.Node) -> dict[KeyPath, tuple[Any, str]]:
    """For each value that YAML changes, what it becomes and what was typed."""
    return {path: (yaml.safe_load(node.value), node.value) for path, node in _retyped(root, ())}


def _retyped(node: yaml.Node, path: KeyPath) -> Iterator[tuple[KeyPath, yaml.Node]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if key.tag == _MERGE:
                yield from _retyped(value, path)
            elif isinstance(key, yaml.ScalarNode):
                key.tag = _TEXT
                yield from _retyped(value, (*path, key.value))
    elif isinstance(node, yaml.SequenceNode):
        for number, item in enumerate(node.value):
            yield from _retyped(item, (*path, number))
    elif node.tag != _TEXT and node.value not in _NO_VALUE:
        dotted = ".".join(key for key in path if isinstance(key, str))
        is_matched = _MATCHED_WITH_CELLS.search(dotted) and not _PLAIN_VALUE.fullmatch(node.value)
        if is_matched or _ALWAYS_TEXT.search(dotted):
            yield path, node
