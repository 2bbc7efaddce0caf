"""What may be pooled: which analyses are one data set, and which scorers are the same scorer."""

from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from rocequiv._base.errors import InputError
from rocequiv._base.text import joined
from rocequiv.study.members import Member


def join_same_data(members: Sequence[Member]) -> list[str]:
    """Give analyses of the same data one data set, named after the first. Return notes on what was joined.

    Copies of one table would otherwise count as separate evidence.
    """
    names = list(dict.fromkeys(member.dataset for member in members))
    groups = DisjointSet(names)
    by_origin: dict[str, Member] = {}
    by_checksum: dict[str, list[Member]] = {}
    for member in members:
        if member.part:  # small folds may look alike, but are known to be other rows
            continue
        if member.origin:
            groups.merge(member.dataset, by_origin.setdefault(member.origin, member).dataset)
        content = member.content
        for checksum in filter(None, {content.cases, *content.scores.values()}):
            for other in by_checksum.setdefault(checksum, []):
                if not groups.connected(member.dataset, other.dataset) and content.is_same_data(
                    other.content
                ):
                    groups.merge(member.dataset, other.dataset)
            by_checksum[checksum].append(member)
    by_group: dict[str, list[str]] = {}
    for name in names:
        by_group.setdefault(groups[name], []).append(name)
    for member in members:
        member.dataset = by_group[groups[member.dataset]][0]
    return [
        f"{joined(same)} are analyses of the same data, so they count as one data set, named {same[0]}."
        for same in by_group.values()
        if len(same) > 1
    ]


def spellings(members: Sequence[Member]) -> dict[str, str]:
    """Each scorer's name in the study: the first spelling, if others differ in letter case alone.

    Names stay apart if some analysis has both, since they are then two scorers.
    """
    ambiguous = set()
    for member in members:
        folded = [name.casefold() for name in member.content.directions]
        if len(set(folded)) < len(folded):
            ambiguous |= {name for name in folded if folded.count(name) > 1}
    first: dict[str, str] = {}
    spelling = {}
    for member in members:
        for name in member.content.directions:
            is_ambiguous = name.casefold() in ambiguous
            spelling[name] = name if is_ambiguous else first.setdefault(name.casefold(), name)
    return spelling


def check_directions(members: Sequence[Member], *, may_differ_if_declared: bool) -> list[str]:
    """Refuse a scorer that counts one way here and the other way there. Return notes on those allowed.

    A study's own settings may declare both, since one table may store a probability and another its
    complement. Finished runs were not set up together, so there a difference is taken as a mistake.
    """
    spelling = spellings(members)
    users: dict[str, dict[str, list[Member]]] = {}
    undeclared = set()
    for member in members:
        for name, direction in member.content.directions.items():
            users.setdefault(spelling[name], {}).setdefault(direction, []).append(member)
            if name not in member.content.declared:
                undeclared.add(spelling[name])
    notes = []
    for name, by_direction in users.items():
        if len(by_direction) == 1:
            continue
        higher, lower = by_direction["higher"], by_direction["lower"]
        conflict = (
            f"Higher values of {name} mean positive in {joined(member.name for member in higher)}, "
            f"but lower ones in {joined(member.name for member in lower)}"
        )
        within_one_dataset = {each.dataset for each in higher} & {each.dataset for each in lower}
        if not may_differ_if_declared or name in undeclared or within_one_dataset:
            raise InputError(
                f"{conflict}, so these results cannot be pooled. Give it one direction in input.directions "
                "and run them again. If the tables really store it in opposite ways, "
                "declare its direction for each data set under study.datasets."
            )
        notes.append(f"{conflict}, as the settings declare.")
    return notes
