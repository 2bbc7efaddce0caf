"""Warnings, on which a reader should act, and remarks, which are only good to know."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv._base.text import counted
from rocequiv.equivalence.result import STATUSES
from rocequiv.report.overview import Overview
from rocequiv.report.wording import Finding, apart, code, gathered, joined, say, verb
from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of

_UNUSUAL = ("one_direction", "fallback_nbest", "degenerate")


def cautions(results: Results) -> list[Finding]:
    """The run's one list of cautions, gathered under their headings."""
    parts: dict[str, list[Markup]] = {}
    for caution in cautions_of(results):
        parts.setdefault(caution.heading, []).append(say("{}", caution.text))
    return gathered(parts)


def remarks(run: Overview) -> list[Finding]:
    parts = {
        "Below chance": _below_chance(run),
        "Missing scores": _missing(run),
        "Left out": _left_out(run),
        "Unusual results": _statuses(run),
    }
    return gathered(parts)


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
