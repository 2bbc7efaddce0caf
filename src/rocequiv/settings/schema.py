"""The configuration's JSON Schema, for editors and catalogues.

python -m rocequiv.settings.schema > workflow/schemas/config.schema.yaml
"""

from typing import Any

import yaml
from pydantic.json_schema import GenerateJsonSchema

from rocequiv.settings.definitions import configuration


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema() -> dict[str, Any]:
    found = configuration().json_schema(schema_generator=_WithoutTitles, union_format="primitive_type_array")
    return {"$schema": GenerateJsonSchema.schema_dialect, **found}


def _on_one_line(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=10**6).strip()[1:-1]


def as_yaml(node: dict[str, Any], indent: str = "") -> str:
    """One line per setting."""
    lines = []
    for key, value in node.items():
        nested = key in ("$defs", "properties") or (isinstance(value, dict) and "properties" in value)
        lines.append(
            f"{indent}{key}:"
            + (f"\n{as_yaml(value, indent + '  ')}" if nested else f" {_on_one_line(value)}")
        )
    return "\n".join(lines)


if __name__ == "__main__":
    print("# Written by `make docs` from the settings' definitions.", as_yaml(schema()), sep="\n")
