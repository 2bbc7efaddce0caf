"""What a reader should know before trusting the findings."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv.equivalence.registry import METHODS, TESTS
from rocequiv.equivalence.result import SMALL_CLASS, STATUSES
from rocequiv.report.overview import Overview
from rocequiv.report.wording import Finding, apart, gathered, name, names, say, verb
from rocequiv.wording import counted

_UNUSUAL = ("one_direction", "fallback_nbest", "degenerate")


def cautions(run: Overview) -> list[Finding]:
    parts = {
        "A small class": _small_class(run),
        "The leading test": _leading_test(run),
        "The input": _input(run),
        "Chance": _chance(run),
        "Missing scores": _missing(run),
        "Left out": _left_out(run),
        "The tests disagree": _disagreement(run),
        "Unusual results": _statuses(run),
    }
    return gathered(parts)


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
            name("venkatraman"),
            name("tests"),
        )


def _leading_test(run: Overview) -> Iterator[Markup]:
    test = TESTS[run.leading]
    if test.caveat:
        yield say(
            "The findings rest on {}, which {}. Prefer {}.", name(test.name), test.caveat, name(METHODS[0])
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
            name("inference.permutations" if test.null == "permutation" else "inference.draws"),
        )


def _input(run: Overview) -> Iterator[Markup]:
    summary = run.results.summary
    yield from (say("{}", warning) for warning in summary["warnings"])
    if unlabelled := summary["table"]["unlabelled"]:
        yield say(
            "{} without a label {} left out.", counted(unlabelled, "row"), verb(unlabelled, "is", "are")
        )


def _chance(run: Overview) -> Iterator[Markup]:
    measures = run.results.measures
    if not (measures["auroc_low"] > 0.5).any():
        yield say("No {} is shown to beat chance: no AUROC's interval lies above 0.5.", run.noun)
    if below := measures.index[measures["below_chance"]].tolist():
        yield say(
            "{} {} below chance in the declared direction, which is never flipped to suit the data: {}.",
            counted(len(below), run.noun),
            verb(len(below), "has an AUROC", "have AUROCs"),
            names(below, 8),
        )
        if any(run.described[measure]["kind"] == "column" for measure in below):
            yield say("A column's direction is set in {}.", name("input.scores"))


def _missing(run: Overview) -> Iterator[Markup]:
    missing = run.results.measures["n_missing"]
    counts = sorted(set(missing[missing > 0]), reverse=True)
    parts = []
    for count in counts:
        members = missing.index[missing == count]
        parts.append(say("{:,} in {}{}", count, "each of " * (len(members) > 1), names(members, 4)))
    if parts:
        yield say(
            "Missing scores rank below all others, and their {}s are kept: {}.", run.item, apart(parts, 6)
        )


def _left_out(run: Overview) -> Iterator[Markup]:
    left_out = run.results.summary["left_out"]
    for reason in dict.fromkeys(left_out.values()):
        members = [measure for measure in left_out if left_out[measure] == reason]
        subject = verb(len(members), "is left out, as it", "are left out, as each")
        yield say("{} {} {}.", names(members, 6), subject, reason)


def _disagreement(run: Overview) -> Iterator[Markup]:
    leading, total = run.against_best()["rejected"], len(run.better)
    for test in run.tests[1:]:
        if not (count := sum(run.disagreement(test))):
            continue
        own = run.against_best(test)["rejected"]
        changes = [
            say("{} {}", words, names(leading.index[which], 3))
            for words, which in (("also rejects", own & ~leading), ("does not reject", leading & ~own))
            if which.any()
        ]
        yield say(
            "{}{} decides {:,} of {} otherwise than {}; against the best it {}.",
            name(test),
            f" (which {TESTS[test].caveat})" if TESTS[test].caveat else "",
            count,
            counted(total, "pair"),
            name(run.leading),
            Markup(", and ").join(changes) or "agrees throughout",
        )


def _statuses(run: Overview) -> Iterator[Markup]:
    counts = run.pairs[run.leading]["status"].value_counts()
    for status in _UNUSUAL:
        if count := int(counts.get(status, 0)):
            yield say("For {} under {}, {}.", counted(count, "pair"), name(run.leading), STATUSES[status])
