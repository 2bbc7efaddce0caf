"""A user's table, or a corpus's candidates, together with the files that go with them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.questions import Ambiguous
from rocequiv._base.text import listing
from rocequiv.inputs.dependence import named_columns
from rocequiv.inputs.pitfalls import check_scores
from rocequiv.inputs.score_files import Joined, ScoreFiles, Spelling
from rocequiv.inputs.unlabelled import question_about_tops
from rocequiv.tables import Candidates, Gold, Layout, TableOptions, names, peek, read_gold
from rocequiv.tables.directions import undeclared, with_declared
from rocequiv.tables.formats.streams import is_pipe
from rocequiv.tables.gold import read_gold_for
from rocequiv.tables.matching import meeting
from rocequiv.tables.problems import show
from rocequiv.tables.reading import read_rows
from rocequiv.tables.rows import Rows
from rocequiv.tables.weights import weigh_by_gold

_MOST_LABEL_VALUES = 20


@dataclass(frozen=True)
class Intake:
    """The candidates, and what else was learnt in reading them."""

    candidates: Candidates
    options: TableOptions
    gold: Gold | None
    joined: list[Joined]
    drawn: list[str] = field(default_factory=list)  # how an annotation sheet says that it was drawn
    undeclared: list[str] = field(default_factory=list)  # the scores whose direction no setting gives
    distances: dict[str, float] = field(default_factory=dict)  # of those from chance, in standard errors

    @property
    def lines(self) -> list[str]:
        return [file.line() for file in self.joined]

    @property
    def warnings(self) -> list[str]:
        of_files = [text for file in self.joined for text in file.warnings()]
        return self.candidates.summary.warnings + of_files

    def record(self) -> dict[str, Any]:
        """The entries of summary.json that say where labels, scores and their directions came from."""
        summary = self.candidates.summary
        gold = self.gold
        values = gold.label_values if gold else summary.label_values
        labels = {kind: values.get(kind, [])[:_MOST_LABEL_VALUES] for kind in ("positive", "negative")}
        source = "column" if summary.format else "annotation"
        is_fitted = self.options.directions == "from_data"
        encodings = {
            "candidates": summary.encoding,
            "gold": gold.encoding if gold else None,
            "score_files": [file.encoding for file in self.joined],
        }
        return {
            "table": summary.to_dict(),
            "labels": {
                "source": "gold" if gold else source,
                "columns": list(self.candidates.votes),
                **labels,
            },
            "assumed_directions": [] if is_fitted else self.undeclared,
            "directions_from_data": self.undeclared if is_fitted else [],
            "score_files": [asdict(file) for file in self.joined],
            "encodings": {role: encoding for role, encoding in encodings.items() if encoding},
        }


def carried_columns(settings: Mapping[str, Any]) -> dict[str, str]:
    """The columns that a run's settings name, each with that setting. They are kept in candidates.tsv."""
    asked = {name: key for key in ("breakdown", "dependence") for name in named_columns(settings[key])}
    return {name: key for name, key in asked.items() if (name, key) != ("frequency", "breakdown")}


def table_options(settings: Mapping[str, Any]) -> TableOptions:
    """How to read the input, from the settings `input`, `dependence` and `breakdown`."""
    return replace(
        TableOptions.from_config(settings["input"]),
        carried=carried_columns(settings),
        finds_units=settings["dependence"] == "auto",
    )


def unused_settings(settings: Mapping[str, Any], defaults: Mapping[str, Any]) -> list[str]:
    """A warning, if the input is a table and there are settings for a corpus."""
    usual = defaults["extract"]
    keys = [f"extract.{key}" for key, value in settings["extract"].items() if value != usual[key]]
    if not keys or settings["input"]["corpus"]:
        return []
    return [
        f"The input is a table, not a corpus, so this has no effect: {listing(keys)}. "
        "To choose among a table's rows, set input.where, such as {f: '>=10'}."
    ]


def layout_of(table: str | Path, files: ScoreFiles, has_contexts: bool) -> Layout:
    """What a table and its score files hold. A blind sheet gets its counts from the contexts."""
    options = _options_for_the_table(files, has_contexts)
    layout = peek(table, options)
    has_counts = layout.has_counts or (has_contexts and not layout.scores)
    return replace(layout, has_counts=has_counts, scores=with_declared(files.beside(layout.scores), options))


def _options_for_the_table(files: ScoreFiles, has_contexts: bool) -> TableOptions:
    options = files.table_options
    if has_contexts and options.own_scores == "needed":
        return replace(options, own_scores="optional")
    return options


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
    """Read a user's table, join the other files to it, and check that the contexts are its own.

    Raises Ambiguous if the data can be read in two ways.
    """
    score_files = list(score_files)
    files = ScoreFiles(score_files, options, table=table)
    own = _options_for_the_table(files, bool(contexts))
    listed = None
    if gold and is_pipe(table):
        listed = read_gold(gold, options)
    elif gold:
        layout = peek(table, own)
        listed = read_gold_for(gold, options, layout.has_words, layout.any_length)
    rows = read_rows(table, own, gold=listed, require_labels=require_labels, ignore_labels=ignore_labels)
    if contexts:
        _match_contexts(rows, contexts)
    joined = files.join(rows, check_labels=gold is None)
    if _may_be_labelled_at_the_tops(rows, options) and not is_pipe(table):
        try:
            whole = take_table(table, options, None, contexts, score_files, ignore_labels=True).candidates
        except InputError:  # rows without a label need not be valid
            pass
        else:
            _ask_about_tops(whole, rows)
    return _finished(rows, options, files, listed, joined, two_classes=require_labels and not ignore_labels)


def _finished(
    rows: Rows,
    options: TableOptions,
    files: ScoreFiles,
    gold: Gold | None,
    joined: list[Joined],
    *,
    two_classes: bool,
) -> Intake:
    rows.declared = files.declared
    unlisted = [name for file in joined for name in file.scores if name not in files.listed]
    columns = {column for file in joined for column in file.columns}
    are_models = len(columns) == 1 and len(rows.scores) <= len(joined) + 1
    distances = check_scores(rows, options, unlisted, are_models=are_models)
    without_direction = undeclared(rows, options)
    candidates = Candidates.from_rows(rows, options, two_classes=two_classes)
    return Intake(candidates, options, gold, joined, rows.drawn, without_direction, distances)


def _may_be_labelled_at_the_tops(rows: Rows, options: TableOptions) -> bool:
    is_sample = names.SAMPLING_WEIGHT in rows.frame or any(rows.drawn)
    is_open = options.inspect and options.unlabelled is None and not is_sample
    return is_open and bool(rows.facts.get("unlabelled"))


def _ask_about_tops(whole: Candidates, rows: Rows) -> None:
    if question := question_about_tops(whole, np.isin(whole.origin, rows.lines)):
        raise Ambiguous([question])


def _match_contexts(rows: Rows, path: Path) -> None:
    from rocequiv.corpus import read_contexts

    contexts = read_contexts(path)
    words = {name: rows.frame[name].texts() for name in ("w1", "w2") if name in rows.frame}
    frame = pd.DataFrame(
        words | {name: rows.frame[name] for name in ("f", "f1", "f2", "N") if name in rows.frame}
    )
    if "f" in frame or rows.scores or "w1" not in frame:
        contexts.rows_for(frame, source=rows.place, lines=rows.lines.tolist())
    else:
        counts = contexts.counts_for(frame, source=rows.place, lines=rows.lines.tolist())
        rows.frame |= {name: column.to_numpy(np.int64) for name, column in counts.items()}


def files_for_a_corpus(score_files: Iterable[str | Path], options: TableOptions) -> ScoreFiles:
    files = ScoreFiles(score_files, options)
    if wanted := [show(str(name)) for name, _ in files.table_options.score_directions or []]:
        raise InputError(
            f"input.scores names columns of a table, but the input is a corpus, and no file of "
            f"input.score_files has {listing(wanted)}."
        )
    if options.directions == "from_data" and files.beside({}):
        raise InputError(
            "input.directions is from_data, which needs a table, but the input is a corpus. "
            "Give each score's direction, such as {surprisal: lower}."
        )
    for key in ("weight", "sampling_weight"):
        if getattr(options, key):
            raise InputError(f"input.{key} names a column of a table, but the input is a corpus.")
    return files


def take_extracted(
    frame: pd.DataFrame,
    options: TableOptions,
    gold: Path | None,
    score_files: Iterable[str | Path],
    spell: Spelling,
    *,
    require_labels: bool = True,
    ignore_labels: bool = False,
) -> Intake:
    """A corpus's candidates, chosen by `input.where` and joined to the other files.

    `spell` gives two words of another file as the corpus has them.
    """
    score_files = list(score_files)
    listed = read_gold(gold, options) if gold and not ignore_labels else None
    if ignore_labels:
        frame = frame.drop(columns="label", errors="ignore")
    is_sheet = bool(listed and any(listed.drawn))
    rows = Rows.of(frame, unlabelled_are_negative=options.unlabelled == "negative" and not is_sheet)
    rows.place = "the corpus"
    for name, setting in (dict.fromkeys(options.where, "input.where") | options.carried).items():
        if name not in rows.frame:
            others = f"They have {', '.join(rows.frame)}.{did_you_mean(name, rows.frame)}"
            raise InputError(f"{setting}: a corpus's candidates have no column {show(name)}. {others}")
    rows.facts["filtered"] = rows.keep(
        meeting(options.where, rows.frame.__getitem__, len(rows.lines), rows.place)
    )
    if listed and listed.labelled:
        lines = _lines_in(listed, rows, spell)
        rows.votes = listed.votes_on(lines)
        weigh_by_gold(rows, listed, lines, options)
    files = files_for_a_corpus(score_files, options)
    joined = files.join(rows, spell)
    if listed and _may_be_labelled_at_the_tops(rows, options):
        where = {name: value for name, value in options.where.items() if name != "label"}
        whole = take_extracted(
            frame, replace(options, where=where), None, score_files, spell, ignore_labels=True
        )
        _ask_about_tops(whole.candidates, rows)
    return _finished(
        rows, options, files, listed, joined, two_classes=require_labels and "label" in rows.frame
    )


def _lines_in(gold: Gold, rows: Rows, spell: Spelling) -> list[int]:
    """The line of the list that labelled each candidate. Where word order is free, it may be reversed."""
    entries = gold.frame[["w1", "w2", "line"]].itertuples(index=False)
    line_of = {spell(w1, w2): line for w1, w2, line in reversed(list(entries))}
    pairs = zip(rows.frame["w1"].texts(), rows.frame["w2"].texts(), strict=True)
    return [line_of.get((w1, w2)) or line_of.get((w2, w1), 0) for w1, w2 in pairs]


def disagreements(candidates: Candidates) -> pd.DataFrame:
    """The candidates that one annotator calls positive and another negative, with everyone's vote."""
    frame = candidates.frame
    votes = candidates.votes
    disputed = (votes == 1).any(axis=1) & (votes == 0).any(axis=1)
    own = frame.loc[disputed, [name for name in frame if name not in ("f", "f1", "f2", "N")]]
    own.insert(0, "row", own.index + 1, allow_duplicates=True)
    cast = votes[disputed].astype("Int8").where(lambda vote: vote >= 0)
    return pd.concat(
        [own, cast.rename(columns=lambda name: f"{name} (vote)" if name in own else name)], axis=1
    )
