"""What is good to know about a run, but does not change its advice."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv._base.text import counted
from rocequiv.equivalence.result import SMALL_CLASS, STATUSES
from rocequiv.report.overview import Overview
from rocequiv.report.wording import Finding, code, first_few, gathered, joined, say, verb
from rocequiv.results import Results
from rocequiv.results.cautions import shows_ids

_UNUSUAL_STATUSES = ("one_direction", "fallback_nbest", "degenerate")
_MOST_NAMED = 8


def remarks(run: Overview) -> list[Finding]:
    parts = {
        f"Other {'words' if run.terms.about_words else 'cases'}": _dependence(run),
        "Fixed words": _fixed_words(run),
        "Sampling weights": _sampling_weights(run),
        "Below chance": _below_chance(run),
        "Missing scores": _missing(run),
        "Left out": _left_out(run),
        "Parts not analysed": levels_left_out(run.results),
        "Unusual results": _statuses(run),
    }
    return gathered(parts)


def _dependence(run: Overview) -> Iterator[Markup]:
    dependence = run.results.dependence
    if not dependence["ways"]:
        scope = ", so the intervals hold for these very words only" if run.advice.ignores_shared_words else ""
        yield say("The {}s are taken as independent{}.", run.item, scope)
        return
    yield say(
        "The intervals allow for {item}s that share their {units}, which leaves {df:.1f} degrees of freedom.",
        item=run.item,
        units=" or ".join(map(run.terms.unit, dependence["ways"])),
        df=dependence["df"],
    )
    for column, described in dependence["ways"].items():
        if rows := described["rows_without_unit"]:
            yield say(
                "{rows} without a {unit} {are} taken as independent in that respect.",
                rows=counted(rows, run.item),
                unit=run.terms.unit(column),
                are=verb(rows, "is", "are"),
            )
    if len(run.names) > 1:
        yield say(
            "The variance of a typical difference is {:.1f} times that of independent rows.",
            run.results.criteria[run.advice.criterion]["design_effect"],
        )


def _fixed_words(run: Overview) -> Iterator[Markup]:
    fixed = {column: words for column, words in run.results.fixed_words.items() if words}
    if not fixed:
        return
    yield say(
        "The commonest words occur in any similar list, so they are held fixed and not taken as a sample. "
        "The results hold for lists in which they are about as common as here."
    )
    for column, words in fixed.items():
        quoted = joined(say("“<bdi>{}</bdi>”", word) for word in words)
        yield say("Fixed as the {}: {}.", run.terms.unit(column), quoted)


def _sampling_weights(run: Overview) -> Iterator[Markup]:
    if run.advice.weights is None:
        return
    yield say(
        "The {labelled:,} labelled {item}s stand for about {size:,.0f}. "
        "Every rate, rank and length of a list is an estimate for that whole list.",
        labelled=len(run.advice.weights),
        item=run.item,
        size=run.advice.size,
    )


def _below_chance(run: Overview) -> Iterator[Markup]:
    measures = run.results.measures
    if below := measures.index[measures["below_chance"]].tolist():
        has = verb(len(below), "has an AUROC", "have AUROCs")
        yield say("{} {} below 0.5.", run.terms.names(below, _MOST_NAMED), has)


def _missing(run: Overview) -> Iterator[Markup]:
    missing = run.results.measures["n_missing"]
    counts = sorted(set(missing[missing > 0]), reverse=True)
    if not counts:
        return
    parts = []
    for count in counts:
        members = missing.index[missing == count]
        each = verb(len(members), "", "each of ")
        parts.append(say("{:,} in {}{}", count, each, run.terms.names(members, 4)))
    yield say(
        "Missing scores rank below all others, and their {}s are kept: {}.",
        run.item,
        first_few(parts, _MOST_NAMED),
    )


def _left_out(run: Overview) -> Iterator[Markup]:
    table = run.results.summary["table"]
    for key, reason in (("unlabelled", "without a label"), ("incomplete", "with a missing score")):
        if count := table.get(key):
            yield say("{} {} {} left out.", counted(count, "row"), reason, verb(count, "is", "are"))
    left_out = run.results.summary["left_out"]
    for reason in dict.fromkeys(left_out.values()):
        members = [measure for measure in left_out if left_out[measure] == reason]
        yield say(
            "{names} {are} left out, because {each} {reason}.",
            names=first_few(map(code, members), _MOST_NAMED),
            are=verb(len(members), "is", "are"),
            each=verb(len(members), "it", "each"),
            reason=reason,
        )


def levels_left_out(results: Results) -> Iterator[Markup]:
    """The levels of the breakdown that were not analysed, and why."""
    for column, left_out in results.breakdown_left_out.items():
        one_unit = left_out["one_unit"]
        too_small = left_out["levels"] - left_out["too_many"] - len(one_unit)
        where = "In the breakdown by {column}," if left_out["kept"] else "There is no breakdown by {column}:"
        start = say(where, column=say("<bdi>{}</bdi>", column))
        if too_small:
            yield say(
                "{start} {levels} {are} too small, with fewer than {least} positives or {least} negatives.",
                start=start,
                levels=_levels(results, column, left_out["too_small"], too_small),
                are=verb(too_small, "is", "are"),
                least=SMALL_CLASS,
            )
        if one_unit:
            yield say(
                "{start} {levels} {are} left out, because there one unit holds a whole class.",
                start=start,
                levels=_levels(results, column, one_unit, len(one_unit)),
                are=verb(len(one_unit), "is", "are"),
            )
        if left_out["too_many"]:
            yield say("{} only the {} largest parts are analysed.", start, left_out["kept"])


def _levels(results: Results, column: str, names: list[str], count: int) -> Markup:
    """The first few of `count` levels. Ids are not named, and earlier releases did not store the names."""
    holds_ids = column in ("id", *results.dependence["columns"]) and not results.about_words
    if not names or (holds_ids and not shows_ids(results)):
        return say("{}", counted(count, "part"))
    shown = [say("“<bdi>{}</bdi>”", name) for name in names[:_MOST_NAMED]]
    if count > len(shown):
        shown.append(say("{:,} more", count - len(shown)))
    return joined(shown)


def _statuses(run: Overview) -> Iterator[Markup]:
    if len(run.names) == 1:
        return
    counts = run.pairs[run.leading]["status"].value_counts()
    for status in _UNUSUAL_STATUSES:
        if count := int(counts.get(status, 0)):
            yield say("For {} under {}, {}.", counted(count, "pair"), code(run.leading), STATUSES[status])
