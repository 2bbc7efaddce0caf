"""The methods text's account of the data: where rows, labels, scores and directions came from."""

from collections.abc import Iterator
from typing import Any

from rocequiv._base.text import counted, joined, listing
from rocequiv.report.overview import Overview


def describe_data(run: Overview, version: str | None) -> Iterator[str]:
    yield from _candidates(run)
    yield from _labels(run)
    yield from _sample(run)
    yield from _scorers(run, version)
    yield _directions(run)


def _candidates(run: Overview) -> Iterator[str]:
    settings, table = run.settings, run.results.summary["table"]
    if corpus := run.results.summary["corpus"]:
        span = f" (span {settings['extract']['span']})" if corpus["bigrams"] == "window" else ""
        order = ", with the head first," if corpus.get("order", "surface") != "surface" else ""
        yield (
            f"Candidates were {corpus['bigrams']} bigrams{span} of {corpus['unit']}s{order} with a frequency "
            f"of at least {corpus['min_frequency']} in a corpus of "
            f"{corpus['tokens']:,} tokens{_filters(run)}."
        )
    if where := settings["input"].get("where"):
        conditions = [f"{column} {_condition(value)}" for column, value in where.items()]
        yield f"Only rows with {joined(conditions)} were kept, which left out {table['filtered']:,}."
    reasons = {"unlabelled": "no label", "other_labels": "another label", "incomplete": "a missing score"}
    for key, reason in reasons.items():
        if table.get(key):
            yield f"We left out {counted(table[key], 'row')} with {reason}."


def _condition(value: Any) -> str:
    text = " or ".join(map(str, value)) if isinstance(value, list) else str(value)
    return text if text.startswith(("<", ">", "!", "=")) else f"= {text}"


def _filters(run: Overview) -> str:
    extract = run.settings["extract"]
    used = [
        extract["pos_patterns"] and f"part of speech ({', '.join(extract['pos_patterns'])})",
        extract["relations"] and f"relation ({', '.join(extract['relations'])})",
        (extract["stop_words"] or extract.get("stop_list")) and "a stop list",
    ]
    return f", filtered by {joined(filter(None, used))}" if any(used) else ""


def _labels(run: Overview) -> Iterator[str]:
    summary, terms = run.results.summary, run.terms
    corpus, table = summary["corpus"] or {}, summary["table"]
    gold = table["gold"] or corpus.get("gold") or {}
    if gold:
        labelled = gold.get("labelled") or corpus.get("label_rule", "").startswith("as the")
        yield (
            f"Labels came from a gold list, of whose {gold['entries']:,} "
            f"entries {gold['matched']:,} matched a "
            f"candidate; all other candidates were {'left out' if labelled else 'taken as negative'}."
        )
    elif corpus.get("labels") == "annotation":
        yield f"Labels came from the corpus's own annotation. Positive were {corpus['label_rule']}."
        if categories := corpus.get("categories"):
            yield (
                f"Their categories were {joined((f'{name} ({n:,})' for name, n in categories.items()), 12)}."
            )
    elif terms.outcome and terms.values["positive"]:
        positive, negative = (listing(terms.values[side], 5) for side in ("positive", "negative"))
        yield (
            f"Labels came from the column “{terms.outcome}”: {positive} was positive and {negative} negative."
        )
    if votes := table["agreement"]:
        kappa = (
            "" if votes["fleiss"] is None else f" (Fleiss's kappa {votes['fleiss']:.3f} on the analysed rows)"
        )
        yield (
            f"The labels of {len(votes['annotators'])} annotators{kappa} "
            f"were merged by the “{votes['rule']}” rule."
        )


def _sample(run: Overview) -> Iterator[str]:
    if not (draw := run.results.summary.get("sample")):
        return
    if draw["sample"] < draw["population"]:
        yield (
            f"The candidates to annotate were a simple random sample of {draw['sample']:,} out of "
            f"{draw['population']:,} (seed {draw['seed']}), of which {draw['labelled']:,} were labelled."
        )
    if draw["blind"]:
        examples = f", each with up to {counted(draw['examples'], 'example')} of use" * bool(draw["examples"])
        yield f"Annotators saw the candidates in random order, without counts or scores{examples}."


def _scorers(run: Overview, version: str | None) -> Iterator[str]:
    total, noun = len(run.names), "association measure" if run.terms.has_formulas else run.noun
    yield (
        f"We compared {counted(total, noun)} on the same {counted(run.positives + run.negatives, run.item)} "
        f"({run.positives:,} positive, {run.negatives:,} negative) with "
        f"rocequiv{f' {version}' * bool(version)}."
    )
    if listed := sum(entry["source"].startswith("Pecina") for entry in run.described.values()):
        share = "All" if listed == total else f"Of these, {listed}"
        yield (
            f"{share} {'comes' if listed == 1 else 'come'} from Pecina's inventory (Pecina 2005; Pecina and "
            "Schlesinger 2006)."
        )
    if any(entry["kind"] == "contexts" for entry in run.described.values()):
        contexts = run.settings["contexts"]
        yield (
            f"Contexts reached {counted(contexts['window'], 'sentence')} to either side of an occurrence's "
            f"own (smoothing {contexts['smoothing']:g}, skew {contexts['skew']:g})."
        )


def _directions(run: Overview) -> str:
    assumed = [name for name in run.results.summary.get("assumed_directions", ()) if name in run.described]
    how = "The direction of each score was declared"
    if assumed:
        which = "" if len(assumed) == len(run.names) else f" of {joined(map(run.results.name, assumed))}"
        how = (
            f"Higher scores{which} were assumed to mean positive"
            + "; the other directions were declared" * bool(which)
        )
    return (
        f"{how}. No direction was estimated from the data. Tied scores moved "
        "together, and missing scores ranked lowest."
    )
