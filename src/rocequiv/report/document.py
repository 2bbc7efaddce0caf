"""One offline page from a template that extends templates/base.html, which holds the look."""

import base64
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from rocequiv._base.files import write_text
from rocequiv._base.text import capital, counted, p_text, percent, rounded_up
from rocequiv.choice.criteria import title
from rocequiv.report import wording

_HERE = Path(__file__).parent
TEMPLATES = _HERE / "templates"
MAX_FIGURE_BYTES = 1_500_000
_SHARED_SCRIPTS = ("dom", "copying", "revealing", "address", "table", "menus")


@dataclass(frozen=True)
class Figure:
    """What the macro `figure` of parts.html shows. A file too large for a page has no `source`."""

    name: str
    caption: str
    source: str | None

    @classmethod
    def of(cls, svg: str | Path, caption: str) -> "Figure":
        file = Path(svg)
        if file.stat().st_size > MAX_FIGURE_BYTES:
            return cls(file.stem, caption, None)
        encoded = base64.b64encode(file.read_bytes()).decode()
        return cls(file.stem, caption, f"data:image/svg+xml;base64,{encoded}")


def write_page(
    path: str | Path, template: Path, /, *, style: str = "", script: str = "", **values: Any
) -> None:
    """Fill a template, wherever it lies, with `values`. `style` is added to the shared styles.

    The page's policy lets only this style and this script run, so attributes such as style="..." do nothing.
    """
    style = "\n".join([assets(["page.css", "tables.css", "controls.css"]), style, assets(["print.css"])])
    policy = (
        f"default-src 'none'; img-src data:; font-src data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'"
    )
    page = _environment(template.parent).get_template(template.name)
    write_text(path, page.render(values, policy=policy, style=Markup(style), script=Markup(script)))


def assets(files: Iterable[str | Path]) -> str:
    """The text of these files. Each is a name within assets/, or an absolute path."""
    return "\n".join((_HERE / "assets" / file).read_text(encoding="utf-8") for file in files)


def scripts(own: Iterable[str | Path] = ()) -> str:
    """The shared scripts and then a page's own, in one scope. Each is a stem within assets/, or a path."""
    files = [file if isinstance(file, Path) else f"{file}.js" for file in (*_SHARED_SCRIPTS, *own)]
    return f'(() => {{\n"use strict";\n{assets(files)}}})();\n'


def embedded_json(data: Any) -> Markup:
    """Data for a <script type="application/json">. It holds no "<", so nothing in it can end the element."""
    return Markup(json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"))


@cache
def _environment(folder: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(words=wording, counted=counted, p_text=p_text, percent=percent)
    environment.filters.update(
        capital=capital,
        criterion=title,
        rounded_up=rounded_up,
        name=wording.name,
        code=wording.code,
        fixed="{:.3f}".format,
        whole="{:,.0f}".format,
    )
    return environment


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
