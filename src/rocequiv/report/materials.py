"""The methods text's account of the data: where the rows, labels, scores and directions came from."""

from collections.abc import Iterator, Mapping
from typing import Any

from rocequiv._base.text import counted, joined, listing
from rocequiv.report.overview import Overview
from rocequiv.results.naming import outcome_names

_MOST_LISTED = 30
_EXAMPLE = (
    "Candidates were the adjacent pairs of lemmatised nouns, adjectives and verbs that occur at least 3 "
    "times in the glosses of WordNet 3.0 (Fellbaum 1998). A pair was positive if WordNet lists it as an "
    "entry, and negative otherwise; nobody judged the candidates."
)
_WORD_ORDERS = {
    "surface": "in the order of the text",
    "head_first": "with the head first",
    "unordered": "with both word orders counted together",
}
_VOTING_RULES = {
    "unanimous": "all of its annotators marked it, so disputed rows became negative",
    "majority": "more than half of its annotators marked it, so a tie became negative",
    "any": "any of its annotators marked it, so disputed rows became positive",
}


def describe_data(run: Overview, version: str | None, *, is_example: bool = False) -> Iterator[str]:
    summary = run.results.summary
    if is_example:
        yield _EXAMPLE
    if summary["corpus"]:
        # A job's settings hold no paths, but the summary lists every file that was read.
        has_stop_list = bool(summary.get("encodings", {}).get("stop_list"))
        extract = run.settings["extract"] | {"stop_list": has_stop_list}
        yield from describe_extraction(summary["corpus"], extract)
    if not is_example:
        yield from _labels(run)
    yield from _annotators(summary)
    yield from _sample(summary)
    yield from _rows_left_out(run)
    yield from _weights(run)
    yield from _scorers(run, version)
    yield from _score_sources(run)
    yield from _directions(run)
    yield from _missing_scores(run)


def describe_extraction(corpus: Mapping[str, Any], extract: Mapping[str, Any]) -> list[str]:
    """`corpus` is that entry of summary.json, and `extract` is that section of the settings."""
    span = f" (span {extract['span']})" if corpus["bigrams"] == "window" else ""
    case = "lower-cased " if extract["lowercase"] else ""
    sentences = [
        f"Candidates were {corpus['bigrams']} bigrams{span} of {case}{corpus['unit']}s, "
        f"{_WORD_ORDERS[corpus.get('order', 'surface')]}, with a frequency of at least "
        f"{corpus['min_frequency']} in a corpus of {corpus['tokens']:,} tokens."
    ]
    if extract["pos_patterns"]:
        sentences.append(f"Their parts of speech had to be {' or '.join(extract['pos_patterns'])}.")
    if extract["relations"]:
        sentences.append(f"Their dependency relation had to be {' or '.join(extract['relations'])}.")
    excluded = []
    if not extract["keep_punctuation"]:
        excluded.append("punctuation")
    if extract["stop_words"]:
        excluded.append(f"a stop word ({listing(extract['stop_words'], _MOST_LISTED)})")
    if extract.get("stop_list"):
        excluded.append("a word of a stop list")
    if excluded:
        sentences.append(f"Pairs with {' or '.join(excluded)} were excluded.")
    counted_among = "all bigrams"
    if corpus.get("margins") == "filtered":
        counted_among = "the bigrams with the chosen tags and relations"
    return [*sentences, f"Marginal frequencies were counted over {counted_among}."]


def _labels(run: Overview) -> Iterator[str]:
    summary = run.results.summary
    corpus = summary["corpus"] or {}
    if gold := summary["table"]["gold"] or corpus.get("gold"):
        has_own_labels = gold.get("labelled") or corpus.get("label_rule", "").startswith("as the")
        role = "gave their labels" if has_own_labels else "were positive"
        others = "left out" if has_own_labels else "negative"
        if run.settings["input"].get("unlabelled") == "negative" and not summary.get("sample"):
            others = "negative"
        yield (
            f"Labels came from a gold list. Of its {gold['entries']:,} entries, {gold['matched']:,} matched "
            f"a {run.item} and {role}; all other {run.item}s were {others}."
        )
    elif corpus.get("labels") == "annotation":
        yield from _corpus_annotation(corpus)
    else:
        yield from _label_column(run)


def _corpus_annotation(corpus: Mapping[str, Any]) -> Iterator[str]:
    yield "Labels came from the corpus's own annotation."
    yield f"A candidate was positive if {corpus['label_rule']}."
    if categories := corpus.get("categories"):
        counts = (f"{name} ({count:,})" for name, count in categories.items())
        yield f"The positives' categories were {joined(counts, _MOST_LISTED)}."
    if count := corpus.get("other_categories"):
        fate = "left out" if corpus["other_categories_left_out"] else "negative"
        yield f"Units of other categories ({counted(count, 'candidate')}) were {fate}."


def _label_column(run: Overview) -> Iterator[str]:
    values = run.results.summary["table"]["label_values"]
    if not (run.terms.outcome and values.get("positive")):
        return
    names = outcome_names(run.results)
    positive = names.positive or listing(values["positive"])
    negative = names.negative or listing(values.get("negative", []))
    sentence = f"Labels came from the column “{run.terms.outcome}”: {positive} was positive"
    yield f"{sentence} and {negative} negative." if negative else f"{sentence}."
    if run.settings["input"].get("unlabelled") == "negative":
        yield "Rows without a label were taken as negative."


def _annotators(summary: Mapping[str, Any]) -> Iterator[str]:
    corpus_gold = (summary["corpus"] or {}).get("gold") or {}
    votes = summary["table"]["agreement"] or corpus_gold.get("agreement")
    if not votes:
        return
    kappa = "" if votes["fleiss"] is None else f" (Fleiss's kappa {votes['fleiss']:.3f})"
    yield (
        f"There were {len(votes['annotators'])} annotators, who disagreed on "
        f"{counted(votes['disputed_rows'], 'row')}{kappa}. "
        f"A row was positive if {_VOTING_RULES[votes['rule']]}."
    )


def _sample(summary: Mapping[str, Any]) -> Iterator[str]:
    draw = summary.get("sample")
    if not draw:
        return
    if draw["sample"] < draw["population"]:
        kind = "a simple random sample"
        if draw.get("design") == "top":
            kind = "a random sample with known chances, which were higher near the top of any measure's list"
        rounds = f" in {draw['rounds']} rounds" if draw.get("rounds", 1) > 1 else ""
        yield (
            f"The rows to label were {kind}: {draw['sample']:,} out of {draw['population']:,}, drawn{rounds} "
            f"with seed {draw['seed']}, of which {draw['labelled']:,} were labelled."
        )
    if earlier := draw.get("labelled_beforehand"):
        yield f"The {counted(earlier, 'row')} that had been labelled before were included with certainty."
    if draw["blind"]:
        examples = (
            f", each with up to {counted(draw['examples'], 'example')} of use" if draw["examples"] else ""
        )
        yield f"Annotators saw the rows in random order, without counts or scores{examples}."


def _rows_left_out(run: Overview) -> Iterator[str]:
    table = run.results.summary["table"]
    if where := run.settings["input"].get("where"):
        conditions = [f"{column} {_condition(value)}" for column, value in where.items()]
        yield f"Only rows with {joined(conditions)} were kept, which left out {table['filtered']:,}."
    reasons = {
        "unlabelled": "without a label",
        "other_labels": "with another label",
        "repeats": "that repeated another",
        "incomplete": "with a missing score, so that all were compared on the same rows",
    }
    for key, reason in reasons.items():
        if table.get(key):
            yield f"We left out {counted(table[key], 'row')} {reason}."
    if lacking := {name: rows for name, rows in table.get("incomplete_by_score", {}).items() if rows}:
        counts = (f"{name} ({rows:,})" for name, rows in lacking.items())
        yield f"The missing scores were those of {joined(counts, _MOST_LISTED)}."


def _condition(value: Any) -> str:
    text = " or ".join(map(str, value)) if isinstance(value, list) else str(value)
    return text if text.startswith(("<", ">", "!", "=")) else f"= {text}"


def _weights(run: Overview) -> Iterator[str]:
    given = run.settings["input"]
    if given.get("weight"):
        yield f"Each row was counted as often as its column “{given['weight']}” says."
    weights = run.advice.weights
    if weights is None:
        return
    source = f"the column “{given['sampling_weight']}”; " if given.get("sampling_weight") else ""
    yield (
        f"Each row was weighted by the inverse of its chance of being in the sample ({source}from "
        f"{weights.min():.4g} to {weights.max():.4g}), so all estimates describe the whole list of about "
        f"{run.advice.size:,.0f} {run.item}s."
    )


def _scorers(run: Overview, version: str | None) -> Iterator[str]:
    noun = "association measure" if run.terms.has_formulas else run.noun
    program = f"rocequiv {version}" if version else "rocequiv"
    yield (
        f"We compared {counted(len(run.names), noun)} on the same "
        f"{counted(run.positives + run.negatives, run.item)} ({run.positives:,} positive, "
        f"{run.negatives:,} negative) with {program}."
    )
    if listed := sum(entry["source"].startswith("Pecina") for entry in run.described.values()):
        share = "All" if listed == len(run.names) else f"Of these, {listed}"
        come = "comes" if listed == 1 else "come"
        yield f"{share} {come} from Pecina's inventory (Pecina 2005; Pecina and Schlesinger 2006)."
    if any(entry["kind"] == "contexts" for entry in run.described.values()):
        contexts = run.settings["contexts"]
        yield (
            f"Contexts reached {counted(contexts['window'], 'sentence')} to either side of an occurrence's "
            f"own (smoothing {contexts['smoothing']:g}, skew {contexts['skew']:g})."
        )


def _score_sources(run: Overview) -> Iterator[str]:
    if files := run.results.summary.get("score_files"):
        for file in files[:_MOST_LISTED]:
            key = joined(file["by"]) or "row"
            scores = joined(file["scores"])
            yield f"The scores of {scores} came from “{file['name']}”, matched to the {run.item}s by {key}."
        if len(files) > _MOST_LISTED:
            yield f"The scores of {len(files) - _MOST_LISTED:,} more files were matched likewise."
    if unused := run.results.summary["table"].get("not_scores"):
        yield f"No {run.noun} was made of {joined((f'“{name}”' for name in unused), _MOST_LISTED)}."
    for measure, entry in run.described.items():
        if entry["kind"] == "formula":
            yield f"{run.terms.titles[measure]} was defined as {entry['formula']}."
    for column, levels in (run.settings["input"].get("levels") or {}).items():
        yield f"The levels of “{column}” were ordered as {' < '.join(map(str, levels))}."


def _directions(run: Overview) -> Iterator[str]:
    summary = run.results.summary

    def named(measures: list[str]) -> str:
        if len(measures) == len(run.names):
            return f"every {run.noun}"
        return joined((run.terms.titles[measure] for measure in measures), _MOST_LISTED)

    lower = [measure for measure in run.described if run.results.directions[measure] == "lower"]
    if not lower:
        yield "Higher scores meant positive."
    elif len(lower) == len(run.names):
        yield "Lower scores meant positive."
    else:
        yield f"Lower scores meant positive for {named(lower)}, and higher scores for the others."
    fitted = [measure for measure in summary.get("directions_from_data", ()) if measure in run.described]
    assumed = [
        measure
        for measure in summary.get("assumed_directions", ())
        if measure in run.described and measure not in fitted
    ]
    if assumed:
        yield f"The direction of {named(assumed)} was assumed, and not declared."
    if fitted:
        yield f"The direction of {named(fitted)} was chosen from the data."
    else:
        yield "No direction was chosen from the data."


def _missing_scores(run: Overview) -> Iterator[str]:
    if codes := run.settings["input"].get("missing_values"):
        listed = codes if isinstance(codes, list) else [codes]
        yield f"A score of {' or '.join(map(str, listed))} was read as missing."
    missing = run.results.measures["n_missing"]
    if missing.any():
        names = joined((run.terms.titles[measure] for measure in missing.index[missing > 0]), 8)
        yield f"Missing or undefined scores, which {names} had, ranked lowest."
    yield "Tied scores entered a curve together."
