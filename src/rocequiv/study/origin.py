"""Where an analysis's rows, labels and scores came from, as a study's methods text needs to know."""

from typing import Any

from rocequiv.results import Results


def origin_of(results: Results) -> dict[str, Any]:
    """Plain facts for study.json. They hold no path."""
    reading = results.settings["input"]
    return {
        "extraction": _extraction(results),
        "where": reading.get("where") or {},
        "labels": _labels(results),
        "incomplete": results.summary["table"].get("incomplete", 0),
        "has_missing_scores": bool(results.measures["n_missing"].any()),
        "has_counts_of_cases": reading.get("weight") is not None,
        "directions_from_data": list(results.summary.get("directions_from_data", ())),
    }


def _extraction(results: Results) -> dict[str, Any] | None:
    corpus = results.summary["corpus"]
    if not corpus:
        return None
    extract = results.settings["extract"]
    return {
        **{key: corpus[key] for key in ("bigrams", "unit", "min_frequency")},
        **{key: extract[key] for key in ("span", "pos_patterns", "relations")},
        "order": corpus.get("order", "surface"),
        "has_stop_list": bool(extract["stop_words"] or extract.get("stop_list")),
    }


def _labels(results: Results) -> dict[str, Any]:
    table = results.summary["table"]
    corpus = results.summary["corpus"] or {}
    if gold := table["gold"] or corpus.get("gold"):
        is_labelled = gold.get("labelled") or corpus.get("label_rule", "").startswith("as the")
        return {"source": "gold", "is_labelled_list": bool(is_labelled)}
    if corpus.get("labels") == "annotation":
        return {"source": "annotation", "rule": corpus["label_rule"]}
    votes = table["agreement"]
    columns = [column["name"] for column in table["columns"] if column["role"] == "label"]
    return {
        "source": "column",
        "columns": votes["annotators"] if votes else columns,
        "positive": table["label_values"].get("positive", []),
        "rule": votes["rule"] if votes else None,
    }
