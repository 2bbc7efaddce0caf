"""The registry as plain text and as a page of the manual.

python -m rocequiv.measures.catalogue > docs/measures.md
"""

import sys
from collections.abc import Iterable, Sequence
from importlib import resources
from string import Template

from rocequiv.measures import formulas, notation
from rocequiv.measures.base import Measure
from rocequiv.measures.registry import REGISTRY, SETS


def catalogue_text() -> str:
    """The built-in measures as aligned plain text, one line for each."""
    rows = [("no.", "measure", "set", "needs", "better", "family", "formula")] + [
        (str(m.number or ""), m.id, _set_of(m), m.needs, m.direction, m.family or "", m.formula)
        for m in REGISTRY.values()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    legend = [
        "",
        "For the pair xy, a = f, b = f1-f, c = f2-f, d = N-a-b-c; R1 = a+b, R2 = c+d, C1 = a+c, C2 = b+d;",
        "E = R1*C1/N, D = a*d-b*c; lg is log2. The members of a family rank alike.",
        f"Sets: {', '.join(f'{name} ({len(ids)})' for name, ids in SETS.items())}.",
    ]
    return "\n".join(lines + legend) + "\n"


def catalogue_page() -> str:
    """The text of docs/measures.md."""
    everything = list(REGISTRY.values())
    pecina = [REGISTRY[id] for id in SETS["pecina"]]
    families = dict.fromkeys(m.family for m in everything if m.family)
    tools = list(dict.fromkeys(tool for m in everything for tool, _ in m.other_names))
    template = resources.files("rocequiv.measures").joinpath("catalogue_page.md").read_text(encoding="utf-8")
    return Template(template).substitute(
        {f"{name}_size": len(ids) for name, ids in SETS.items()},
        table_measures=_numbered(m for m in pecina if m.needs == "counts"),
        context_measures=_numbered(m for m in pecina if m.needs == "contexts"),
        table_symbols=_markdown(("Symbol", "Meaning"), list(notation.OF_TABLES.items())),
        context_symbols=_markdown(("Symbol", "Meaning"), list(notation.OF_CONTEXTS.items())),
        other_measures=_markdown(
            ("Id", "Name", "Formula", "Direction", "Source"),
            [(*_describe(m), m.source) for m in everything if m.id not in SETS["pecina"]],
        ),
        families=_markdown(
            ("Family", "Members"),
            [(family, _codes(m.id for m in everything if m.family == family)) for family in families],
        ),
        departures=_markdown(
            ("Id", "Departure"), [(f"`{m.id}`", m.departure) for m in everything if m.departure]
        ),
        aliases=_markdown(
            ("Id", "Also accepted"), [(f"`{m.id}`", _codes(m.aliases)) for m in everything if m.aliases]
        ),
        other_names=_markdown(
            ("Id", *tools),
            [
                (f"`{m.id}`", *(dict(m.other_names).get(tool, "").replace("*", r"\*") for tool in tools))
                for m in everything
                if m.other_names
            ],
        ),
        variables=_codes(formulas.VARIABLES),
        functions=_codes(formulas.FUNCTIONS),
        reserved=_codes(formulas.RESERVED),
        longest=formulas.LONGEST,
        deepest=formulas.DEEPEST,
    )


def _set_of(measure: Measure) -> str:
    return next((name for name in ("pecina", "modern", "baselines") if measure.id in SETS[name]), "")


def _describe(m: Measure) -> tuple[str, ...]:
    direction: str = m.direction
    if m.direction_is_convention:
        direction += " (convention)"
    if m.two_sided:
        direction += ", two-sided"
    return f"`{m.id}`", m.name, f"`{m.formula}`", direction


def _numbered(measures: Iterable[Measure]) -> str:
    rows = [(str(m.number or ""), *_describe(m)) for m in measures]
    return _markdown(("No.", "Id", "Name", "Formula", "Direction"), rows)


def _codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    sys.stdout.buffer.write(catalogue_page().encode())
