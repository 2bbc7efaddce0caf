"""How many more rows to label when the answer is open."""

from rocequiv.results import Results


def labels_that_settle(results: Results) -> int | None:
    """How many more labels would settle an open answer, if there can be that many."""
    forecast = results.recommendation().more_labels
    if forecast is None or not forecast.further:
        return None
    # With words or patients, the forecast is about more rows of those same ones. Under sampling weights
    # it already stops at the whole list.
    is_limited = results.dependence["ways"] and results.weights is None
    if is_limited and forecast.further > _unlabelled_rows(results):
        return None
    return forecast.further


def labels_to_draw(results: Results) -> int | None:
    """How many rows a further annotation sheet should have. None if no sheet is needed, or possible.

    Where no number would settle the answer, as many again as there are now would at least narrow it.
    """
    is_settled = results.recommendation().status == "settled" or len(results.measures) == 1
    can_be_named = results.about_words or "id" in results.rows
    has_own_design = bool(results.settings["input"].get("sampling_weight"))
    if is_settled or not can_be_named or has_own_design:
        return None
    return min(labels_that_settle(results) or len(results.labels), _unlabelled_rows(results)) or None


def _unlabelled_rows(results: Results) -> int:
    if sample := results.summary.get("sample"):
        return sample["population"] - sample["labelled"]
    return results.summary["table"]["unlabelled"]
