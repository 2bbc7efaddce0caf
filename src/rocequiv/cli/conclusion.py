"""What the console says of finished results."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from rocequiv.inputs.annotation.guidance import next_steps
from rocequiv.plan import Plan, StudyPlan


def conclusion(plan: Plan | StudyPlan, folder: Path) -> str:
    if isinstance(plan, StudyPlan):
        return of_a_study(folder)
    if not plan.is_labelled:
        return next_steps(plan.settings, folder)
    from rocequiv.report.headline import sentences
    from rocequiv.results import Results
    from rocequiv.results.cautions import cautions_of

    alone = f"With one score there are no pairs, clusters or report.\nTables: {folder.absolute()}"
    results = Results.open(folder)
    cautions = [f"Caution: {caution.text}" for caution in cautions_of(results)]
    return "\n".join([_paragraph(sentences(results)), *cautions, _report(folder) if plan.compares else alone])


def of_a_study(folder: Path) -> str:
    from rocequiv.report.study.advice import StudyAdvice
    from rocequiv.study.results import Study

    return f"{_paragraph(StudyAdvice(Study.open(folder)).sentences())}\n{_report(folder)}"


def _paragraph(sentences: Iterable[str]) -> str:
    text, width = " ".join(sentences), shutil.get_terminal_size().columns
    return textwrap.fill(text, min(width, 100), break_long_words=False) if sys.stdout.isatty() else text


def _report(folder: Path) -> str:
    return f"Report: {(folder / 'report.html').absolute()}"
