"""What the console says of finished results: the advice, a small table, and every caution."""

import shutil
import textwrap
from collections.abc import Iterable
from pathlib import Path

from rocequiv._base.text import capital, joined, percent
from rocequiv.choice.criteria import title
from rocequiv.inputs.annotation.guidance import command_for_more, next_steps
from rocequiv.plan import Plan, StudyPlan
from rocequiv.results import Results

_WIDTH_IN_A_LOG = 100
_LONGEST_NAME = 40


def conclusion(plan: Plan | StudyPlan, folder: Path) -> str:
    if isinstance(plan, StudyPlan):
        return of_a_study(folder)
    if not plan.is_labelled:
        return next_steps(plan.settings, folder)
    if plan.compares:
        last_line = _report(folder)
    else:
        last_line = f"With one score there are no pairs, clusters or report.\nTables: {folder.absolute()}"
    results = Results.open(folder)
    return _blocks([of_a_run(results)], _next_sheet(results, plan, folder), [last_line])


def of_a_run(results: Results) -> str:
    # The page's code is imported late, so that the other commands start quickly.
    from rocequiv.report.combining import combining
    from rocequiv.report.overview import Overview
    from rocequiv.report.practice import practice
    from rocequiv.report.wording import plain
    from rocequiv.results.cautions import cautions_of

    run = Overview(results)
    table = [
        [capital(run.noun), capital(title(run.advice.criterion)), _interval_heading(results), "Standing"]
    ]
    for measure in run.featured:
        row = run.advice.table.loc[measure]
        name = _shortened(run.terms.titles[measure])
        if others := run.near_identical(measure):
            name += f" (+{len(others)} alike)"
        interval = f"{row['low']:.3f} to {row['high']:.3f}"
        table.append([name, f"{row['value']:.3f}", interval, run.advice.standings[measure].words])
    details = [" ".join(map(plain, part.sentences)) for part in practice(run.advice, run.terms)]
    details += map(plain, combining(run)[:1])
    details += _parts_left_out(results)
    return _blocks(
        _wrapped(map(plain, run.headline)),
        _aligned(table) if len(run.names) > 1 else [],
        _wrapped(details),
        _wrapped(f"Caution: {caution.text}" for caution in cautions_of(results)),
    )


def _parts_left_out(results: Results) -> list[str]:
    """In full for columns that the user asked for. The automatic ones often have dozens of small levels."""
    from rocequiv.report.remarks import levels_left_out
    from rocequiv.report.wording import plain

    if results.settings.get("breakdown") != "auto":
        return [plain(sentence) for sentence in levels_left_out(results)]
    columns = [column for column, left_out in results.breakdown_left_out.items() if left_out["levels"]]
    return (
        [f"The breakdown by {joined(columns)} leaves out some parts; the report says which."]
        if columns
        else []
    )


def _next_sheet(results: Results, plan: Plan, folder: Path) -> list[str]:
    from rocequiv.report.labelling import labels_to_draw

    labels = labels_to_draw(results)
    command = labels and command_for_more(plan.settings, folder, labels)
    return [f"To draw {labels:,} further rows to label:", f"  {command}"] if command else []


def of_a_study(folder: Path) -> str:
    from rocequiv.report.study.advice import StudyAdvice
    from rocequiv.report.wording import plain
    from rocequiv.study.results import Study

    advice = StudyAdvice(Study.open(folder))
    cautions = [plain(sentence) for finding in advice.cautions() for sentence in finding.sentences]
    return _blocks(
        _wrapped(advice.sentences()),
        _aligned(advice.leading_table()),
        _wrapped(f"Caution: {text}" for text in cautions),
        [_report(folder)],
    )


def _interval_heading(results: Results) -> str:
    return f"{percent(results.settings['confidence'])} interval"


def _shortened(name: str) -> str:
    """Long names often differ only at one end, so the middle is cut."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _blocks(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _wrapped(texts: Iterable[str]) -> list[str]:
    """Each text begins a line. An indented line is a command, which must stay whole to be pasted."""
    width = shutil.get_terminal_size(fallback=(_WIDTH_IN_A_LOG, 24)).columns
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    lines = []
    for text in texts:
        for line in text.splitlines():
            lines += [line] if line.startswith(" ") else wrapper.wrap(line)
    return lines


def _aligned(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table]


def _report(folder: Path) -> str:
    return f"Report: {(folder / 'report.html').absolute()}"
