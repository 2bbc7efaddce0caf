"""A user's table, or a corpus's candidates, together with the files that go with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.text import listing
from rocequiv.inputs.dependence import named_columns
from rocequiv.inputs.score_files import Joined, ScoreFiles, Spelling
from rocequiv.tables import Candidates, Gold, Layout, TableOptions, names, peek, read_gold
from rocequiv.tables.formats.streams import is_pipe
from rocequiv.tables.problems import show
from rocequiv.tables.reading import read_rows
from rocequiv.tables.rows import Rows, meeting

_MOST_LABEL_VALUES = 20


@dataclass(frozen=True)
class Intake:
    """The candidates, and what else was learnt in reading them."""

    candidates: Candidates
    options: TableOptions
    gold: Gold | None
    joined: list[Joined]
    drawn: list[str] = field(default_factory=list)  # how an annotation sheet says that it was drawn

    @property
    def lines(self) -> list[str]:
        return [file.line() for file in self.joined]

    @property
    def warnings(self) -> list[str]:
        return [
            *self.candidates.summary.warnings,
            *(text for file in self.joined for text in file.warnings()),
        ]

    def record(self) -> dict[str, Any]:
        """The entries of summary.json that say where labels, scores and their directions came from."""
        summary, gold, given = self.candidates.summary, self.gold, self.options.scores
        values = gold.label_values if gold else summary.label_values
        labels = {kind: values.get(kind, [])[:_MOST_LABEL_VALUES] for kind in ("positive", "negative")}
        source = "gold" if gold else "column" if summary.format else "annotation"
        declared = [name for name in given if given[name]] if isinstance(given, Mapping) else []
        declared += [column.name for column in summary.columns if column.number in declared]
        folded = {names.fold(str(name)) for name in declared}
        encodings = {"candidates": summary.encoding, "gold": gold and gold.encoding}
        encodings["score_files"] = [file.encoding for file in self.joined]  # type: ignore[assignment]
        return {
            "table": summary.to_dict(),
            "labels": {"source": source, "columns": list(self.candidates.votes), **labels},
            "assumed_directions": [name for name in self.candidates.scores if names.fold(name) not in folded],
            "score_files": [asdict(file) for file in self.joined],
            "encodings": {role: encoding for role, encoding in encodings.items() if encoding},
        }


def carried_columns(settings: Mapping[str, Any]) -> dict[str, str]:
    """The columns that a run's settings name, each with that setting. They travel in candidates.tsv."""
    asked = {name: key for key in ("breakdown", "dependence") for name in named_columns(settings[key])}
    return {name: key for name, key in asked.items() if (name, key) != ("frequency", "breakdown")}


def table_options(section: Any, carried: Mapping[str, str] | None) -> TableOptions:
    return replace(TableOptions.from_config(section), carried=dict(carried or {}))


def unheeded(settings: Mapping[str, Any], defaults: Mapping[str, Any]) -> list[str]:
    """A warning, if the input is a table and there are settings for a corpus."""
    keys = [
        f"extract.{key}" for key, value in settings["extract"].items() if value != defaults["extract"][key]
    ]
    told = (
        f"The input is a table, not a corpus, so this has no effect: {listing(keys)}. "
        "To choose among a table's rows, set input.where, such as {f: '>=10'}."
    )
    return [told] * bool(keys and not settings["input"]["corpus"])


def layout_of(table: str | Path, files: ScoreFiles, has_contexts: bool) -> Layout:
    """What a table and its score files offer. A blind sheet gets its counts from the contexts."""
    layout = peek(table, _beside(files, has_contexts))
    counts = layout.has_counts or (has_contexts and not layout.scores)
    return replace(layout, has_counts=counts, scores=files.beside(layout.scores))


def _beside(files: ScoreFiles, has_contexts: bool) -> TableOptions:
    options = files.table_options
    return (
        replace(options, own_scores="optional")
        if has_contexts and options.own_scores == "needed"
        else options
    )


def take_table(
    table: Path,
    options: TableOptions,
    gold: Path | None,
    contexts: Path | None,
    score_files: Iterable[str | Path] = (),
    *,
    require_labels: bool = True,
    ignore_labels: bool = False,
) -> Intake:
    """Read a user's table, join the other files to it, and check that the contexts are its own."""
    files = ScoreFiles(score_files, options)
    own = _beside(files, bool(contexts))
    any_length = bool(gold) and not is_pipe(table) and peek(table, own).any_length
    listed = read_gold(gold, options, any_length=any_length) if gold else None
    rows = read_rows(table, own, gold=listed, require_labels=require_labels, ignore_labels=ignore_labels)
    if contexts:
        _meet_contexts(rows, contexts)
    joined = files.join(rows)
    candidates = Candidates.from_rows(rows, options, two_classes=require_labels and not ignore_labels)
    return Intake(candidates, options, listed, joined, listed.drawn if listed else rows.drawn)


def _meet_contexts(rows: Rows, path: Path) -> None:
    from rocequiv.corpus import read_contexts

    contexts, known = (
        read_contexts(path),
        [name for name in ("w1", "w2", "f", "f1", "f2", "N") if name in rows.frame],
    )
    frame = pd.DataFrame({name: _values(rows.frame[name]) for name in known})
    if "f" in frame or rows.scores or "w1" not in frame:
        contexts.rows_for(frame, source=rows.place, lines=rows.lines.tolist())
    else:
        counts = contexts.counts_for(frame, source=rows.place, lines=rows.lines.tolist())
        rows.frame |= {name: column.to_numpy(np.int64) for name, column in counts.items()}


def _values(column: Any) -> Any:
    return column if isinstance(column, np.ndarray) else column.texts()


def files_for_a_corpus(score_files: Iterable[str | Path], options: TableOptions) -> ScoreFiles:
    files = ScoreFiles(score_files, options)
    if wanted := [show(str(name)) for name, _ in files.table_options.score_directions or []]:
        raise InputError(
            f"input.scores names columns of a table, but the input is a corpus, and no file of "
            f"input.score_files has {listing(wanted)}."
        )
    return files


def take_extracted(
    frame: pd.DataFrame,
    options: TableOptions,
    gold: Path | None,
    score_files: Iterable[str | Path],
    spell: Spelling,
    *,
    require_labels: bool = True,
) -> Intake:
    """A corpus's candidates, chosen by `input.where` and joined to the other files.

    `spell` gives two words of another file as the corpus has them.
    """
    rows = Rows.of(frame)
    rows.place = "the corpus"
    for name, setting in (dict.fromkeys(options.where, "input.where") | options.carried).items():
        if name not in rows.frame:
            others = f"They have {', '.join(rows.frame)}.{did_you_mean(name, rows.frame)}"
            raise InputError(f"{setting}: a corpus's candidates have no column {show(name)}. {others}")
    kept = meeting(options.where, rows.frame.__getitem__, len(rows.lines), rows.place)
    rows.facts["filtered"] = rows.keep(kept)
    listed = read_gold(gold, options) if gold else None
    if listed and listed.labelled:
        rows.votes = listed.votes_on(_lines_in(listed, rows, spell))
    joined = files_for_a_corpus(score_files, options).join(rows, spell)
    candidates = Candidates.from_rows(rows, options, two_classes=require_labels and "label" in rows.frame)
    return Intake(candidates, options, listed, joined, listed.drawn if listed else [])


def _lines_in(gold: Gold, rows: Rows, spell: Spelling) -> Sequence[int]:
    """The line of the list that labelled each candidate. Where word order is free, it may be turned round."""
    entries = gold.frame[["w1", "w2", "line"]].itertuples(index=False)
    line_of = {spell(w1, w2): line for w1, w2, line in reversed([*entries])}
    pairs = zip(rows.frame["w1"].texts(), rows.frame["w2"].texts(), strict=True)
    return [line_of.get((w1, w2)) or line_of.get((w2, w1), 0) for w1, w2 in pairs]


def disagreements(candidates: Candidates) -> pd.DataFrame:
    """The candidates that one annotator calls positive and another negative, with everyone's vote."""
    frame, votes = candidates.frame, candidates.votes
    disputed = (votes == 1).any(axis=1) & (votes == 0).any(axis=1)
    own = frame.loc[disputed, [name for name in frame if name not in ("f", "f1", "f2", "N")]]
    own.insert(0, "row", own.index + 1, allow_duplicates=True)
    cast = votes[disputed].astype("Int8").where(lambda vote: vote >= 0)
    return pd.concat([own, cast.rename(columns=lambda name: name + " (vote)" * (name in own))], axis=1)
