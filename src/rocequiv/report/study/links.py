"""A run's page as part of a study that `rocequiv compare` made."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.files import write_text
from rocequiv.report.wording import say

_BRAND = '<p class="brand">rocequiv report</p>'
_EARLIER_LINK = re.compile(r'<p id="in-study".*?</p>\n?', re.DOTALL)


def copy_page(source: Path, target: Path, analysis: Mapping[str, Any]) -> None:
    """Copy a page with a line that names its data set and links back. `analysis` is from study.json."""
    link = say(
        '<p id="in-study">The data set <bdi>{dataset}</bdi> of <a href="{study}">a study</a>. '
        "This page shows the run under its own settings.</p>",
        dataset=analysis["dataset"],
        study="../" * analysis["report"].count("/") + "report.html",
    )
    page = _EARLIER_LINK.sub("", source.read_text(encoding="utf-8"), count=1)
    before = _BRAND if _BRAND in page else "<body>"
    write_text(target, page.replace(before, f"{before}\n{link}", 1))
