"""Where an analysis's rows, labels and scores came from, as a study's methods text needs to know."""

from typing import Any

from rocequiv.results import Results

_ABOUT_THE_CORPUS = ("bigrams", "unit", "order", "min_frequency", "margins", "tokens")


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
        "corpus": {key: corpus[key] for key in _ABOUT_THE_CORPUS if key in corpus},
        "settings": extract | {"stop_list": bool(extract.get("stop_list"))},
    }


def _labels(results: Results) -> dict[str, Any]:
    table = results.summary["table"]
    corpus = results.summary["corpus"] or {}
    if gold := table["gold"] or corpus.get("gold"):
        is_labelled = gold.get("labelled") or corpus.get("label_rule", "").startswith("as the")
        are_negative = results.settings["input"].get("unlabelled") == "negative"
        return {"source": "gold", "leaves_out_others": bool(is_labelled) and not are_negative}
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
