"""The settings of the sheet."""

from dataclasses import dataclass

from rocequiv._base.options import Count, Flag, Options, setting


@dataclass(frozen=True)
class AnnotationOptions(Options):
    section = "annotation"

    sample: Count | None = setting(None, "The number of candidates drawn at random; by default all.")
    examples: int = setting(3, "The concordance lines for each candidate.", ge=0, le=20)
    annotators: Count = setting(1, "The number of label columns.", le=20)
    blind: Flag = setting(False, "Whether the sheet is shuffled, and hides counts and scores.")

    @property
    def label_columns(self) -> list[str]:
        return ["label"] if self.annotators == 1 else [f"label_{n + 1}" for n in range(self.annotators)]
