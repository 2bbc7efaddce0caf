"""The settings of the sheet."""

from dataclasses import dataclass
from typing import Literal

from rocequiv._base.options import Count, Flag, Options, setting


@dataclass(frozen=True)
class AnnotationOptions(Options):
    section = "annotation"

    sample: Count | None = setting(None, "The number of candidates drawn at random; by default all.")
    examples: int = setting(3, "The concordance lines for each candidate.", ge=0, le=20)
    annotators: Count = setting(1, "The number of label columns.", le=20)
    blind: Flag = setting(False, "Whether the sheet hides counts and scores.")
    design: Literal["even", "top"] = setting("even", "Whether a sample favours the tops of the lists.")
    further: Flag = setting(
        False, "Whether a list with some labels gets further rows to label, and no analysis."
    )

    @property
    def label_columns(self) -> list[str]:
        return ["label"] if self.annotators == 1 else [f"label_{n + 1}" for n in range(self.annotators)]
