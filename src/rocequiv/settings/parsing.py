"""YAML into plain values, refusing what would be misread or would never finish."""

import json
import re
from typing import Any

import yaml

from rocequiv._base.errors import InputError
from rocequiv._base.options import KeyPath
from rocequiv.settings.as_typed import keep_as_typed

MAX_BYTES = 4_000_000
MAX_DEPTH = 16
MAX_VALUES = 200_000


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number and leaves dates as text, as users expect."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith((":timestamp", ":value"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise yaml.MarkedYAMLError(None, None, f"nested over {MAX_DEPTH} deep", self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), list("-+.0123456789")
)


def parse(content: str | bytes, source: str, parents: KeyPath = ()) -> tuple[Any, dict[KeyPath, int]]:
    """The value, and the line of each key. `parents` are the keys under which the value will stand."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{source}: a configuration may be at most {MAX_BYTES:,} bytes long.")
    try:
        loader = _Loader(content)
        root = loader.get_single_node()
        if root is None:
            return None, {}
        lines = _key_lines(root)
        keep_as_typed(root, parents)
        return loader.construct_document(root), lines
    except yaml.MarkedYAMLError as error:
        try:
            return json.loads(content), {}  # JSON indented with tabs is not YAML
        except (ValueError, RecursionError):
            where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise InputError(f"{source}{where}: this is not valid YAML: {error.problem}.") from None
    except yaml.reader.ReaderError as error:
        raise InputError(
            f"{source}: this is not UTF-8 text: {error.reason} at byte {error.position}."
        ) from None
    except (ValueError, KeyError, IndexError, AttributeError, TypeError) as error:  # a tag such as !!int x
        raise InputError(f"{source}: a value does not fit its YAML type: {error}.") from None


def _key_lines(root: yaml.Node) -> dict[KeyPath, int]:
    """Walk the document with its aliases unfolded, so that the limits hold for what they expand to."""
    lines: dict[KeyPath, int] = {}
    pending: list[tuple[KeyPath, yaml.Node]] = [((), root)]
    while pending:
        path, node = pending.pop()
        children: list[tuple[Any, yaml.Node, yaml.Node]] = []
        if isinstance(node, yaml.MappingNode):
            children = [
                (key.value if isinstance(key, yaml.ScalarNode) else "?", key, v) for key, v in node.value
            ]
        elif isinstance(node, yaml.SequenceNode):
            children = [(number, item, item) for number, item in enumerate(node.value)]
        for name, marked, child in children:
            problem = None
            if (*path, name) in lines:
                problem = f"the key {name!r} is there twice"
            elif len(path) >= MAX_DEPTH or len(lines) >= MAX_VALUES:
                problem = f"it expands to over {MAX_VALUES:,} values or {MAX_DEPTH} levels"
            if problem:
                raise yaml.MarkedYAMLError(None, None, problem, marked.start_mark)
            lines[(*path, name)] = marked.start_mark.line + 1
            pending.append(((*path, name), child))
    return lines
