"""Warnings, on which a reader should act, and remarks, which are only good to know."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv._base.text import counted
from rocequiv.equivalence.registry import METHODS, TESTS
from rocequiv.equivalence.result import SMALL_CLASS, STATUSES
from rocequiv.report.overview import Overview
from rocequiv.report.wording import Finding, apart, code, gathered, joined, say, verb

_UNUSUAL = ("one_direction", "fallback_nbest", "degenerate")
_MOST_NAMED = 3


def cautions(run: Overview) -> list[Finding]:
    parts = {
        "A small class": _small_class(run),
        "Few units": _few_units(run),
        "The leading test": _leading_test(run),
        "The input": (say("{}", warning) for warning in run.results.summary["warnings"]),
        "A direction": _wrong_way(run),
    }
    return gathered(parts)


def remarks(run: Overview) -> list[Finding]:
    parts = {
        "Below chance": _below_chance(run),
        "Missing scores": _missing(run),
        "Left out": _left_out(run),
        "Unusual results": _statuses(run),
    }
    return gathered(parts)


def _few_units(run: Overview) -> Iterator[Markup]:
    """Where they leave everything open, the headline has said so."""
    if run.advice.has_few_units and not run.advice.cannot_tell:
        yield from run.headline.few_units()


def _small_class(run: Overview) -> Iterator[Markup]:
    size, kind = min((run.positives, "positive"), (run.negatives, "negative"))
    if size >= SMALL_CLASS:
        return
    yield say(
        "There are only {} {} {}s; below {} the asymptotic tests and intervals cannot be relied on.",
        size,
        kind,
        run.item,
        SMALL_CLASS,
    )
    if TESTS[run.leading].null != "permutation":
        yield say(
            "Prefer the permutation test {}: put it first in the setting {}.",
            code("venkatraman"),
            code("tests"),
        )


def _leading_test(run: Overview) -> Iterator[Markup]:
    test = TESTS[run.leading]
    if test.caveat:
        yield say(
            "The findings rest on {}, which {}. Prefer {}.", code(test.name), test.caveat, code(METHODS[0])
        )
    options = run.results.test_options
    if options.eigenvalues is not None and test.null == "quadratic":
        yield say(
            "The null distribution keeps at most {}, which can make p too small.",
            counted(options.eigenvalues, "eigenvalue"),
        )
    pairs = run.pairs[run.leading]
    if (stuck := int((pairs["at_most"] & ~pairs["rejected"]).sum())) and test.null != "normal":
        yield say(
            "The simulation's floor on p keeps {} from being rejected; raise {}.",
            counted(stuck, "pair"),
            code("inference.permutations" if test.null == "permutation" else "inference.draws"),
        )


def _wrong_way(run: Overview) -> Iterator[Markup]:
    """The user's own columns, but for one that the headline names."""
    said = run.advice.best_if_reversed
    columns = [m for m in run.advice.reversed if run.described[m]["kind"] == "column" and m not in said]
    assumed = run.results.summary.get("assumed_directions", ())
    for measure in columns[:_MOST_NAMED]:
        yield say(
            "{} is below chance in its {} direction; reversed, its AUROC would be {:.3f}.",
            run.terms.name(measure),
            "assumed" if measure in assumed else "declared",
            run.advice.reversed[measure],
        )
    if rest := columns[_MOST_NAMED:]:
        yield say("So {} {}.", verb(len(rest), "is", "are"), run.terms.names(rest))
    if columns:
        yield say("If the other end marks {}, say so in {}.", run.terms.target, code("input.scores"))


def _below_chance(run: Overview) -> Iterator[Markup]:
    measures = run.results.measures
    if below := measures.index[measures["below_chance"]].tolist():
        yield say(
            "{} {} below 0.5. No direction is turned to suit the data.",
            *(run.terms.names(below, 8), verb(len(below), "has an AUROC", "have AUROCs")),
        )


def _missing(run: Overview) -> Iterator[Markup]:
    missing = run.results.measures["n_missing"]
    counts = sorted(set(missing[missing > 0]), reverse=True)
    parts = []
    for count in counts:
        members = missing.index[missing == count]
        parts.append(say("{:,} in {}{}", count, "each of " * (len(members) > 1), run.terms.names(members, 4)))
    if parts:
        yield say(
            "Missing scores rank below all others, and their {}s are kept: {}.", run.item, apart(parts, 6)
        )


def _left_out(run: Overview) -> Iterator[Markup]:
    left_out, unlabelled = run.results.summary["left_out"], run.results.summary["table"]["unlabelled"]
    if unlabelled:
        yield say(
            "{} without a label {} left out.", counted(unlabelled, "row"), verb(unlabelled, "is", "are")
        )
    for reason in dict.fromkeys(left_out.values()):
        members = [measure for measure in left_out if left_out[measure] == reason]
        subject = verb(len(members), "is left out, as it", "are left out, as each")
        yield say(
            "{} {} {}.",
            joined(map(code, members[:6])) if len(members) <= 6 else counted(len(members), run.noun),
            subject,
            reason,
        )


def _statuses(run: Overview) -> Iterator[Markup]:
    counts = run.pairs[run.leading]["status"].value_counts()
    for status in _UNUSUAL:
        if count := int(counts.get(status, 0)):
            yield say("For {} under {}, {}.", counted(count, "pair"), code(run.leading), STATUSES[status])
