"""Finding the columns of counts: f, f1, f2 and N, or the cells a, b, c and d."""

import numpy as np

from rocequiv._base.errors import InputError
from rocequiv._base.questions import Ambiguous, Answer, Question
from rocequiv.tables import numbers
from rocequiv.tables.roles import CELLS, SIGNATURE, RoleFinder

_Found = dict[str, list[int]]


def find_counts(finder: RoleFinder) -> None:
    table = finder.table
    free = [column for column in table.columns if column not in finder.taken]
    given_forms = [form for form in (SIGNATURE, CELLS) if finder.given.keys() & (set(form) - {"N"})]
    has_scores = bool(finder.roles.scores or finder.unresolved)
    shortfalls = []
    for form in given_forms or (SIGNATURE, CELLS):
        found = {role: columns for role in form if (columns := finder.columns_for(role, free))}
        if form is CELLS and "d" not in found and (size := finder.columns_for("N", free)):
            found["N"] = size
        lacking = _lacking(finder, found, form)
        if not given_forms and not _are_counts(finder, found, form, complete=not lacking):
            continue
        if not given_forms and len(lacking) <= 1 and _are_of_longer_expressions(finder):
            if not has_scores and finder.options.own_scores == "needed":
                raise _only_for_two_words(finder)
            finder.roles.unused |= {columns[0]: "counts" for columns in found.values()}
            finder.taken |= finder.roles.unused.keys()
            return
        if not lacking:
            finder.roles.counts = {role: table.single(columns, role) for role, columns in found.items()}
            finder.taken |= set(finder.roles.counts.values())
            return
        if given_forms or len(lacking) == 1:
            shortfalls.append((lacking, found))
    if shortfalls and (given_forms or not has_scores):
        raise _lacks_counts(finder, *shortfalls[0])


def _lacking(finder: RoleFinder, found: _Found, form: tuple[str, ...]) -> list[str]:
    lacking = [role for role in form[:3] if role not in found]
    has_size = finder.options.sample_size or finder.table.source.sample_size or found.keys() - form[:3]
    return lacking if has_size else [*lacking, form[3]]


def _are_counts(finder: RoleFinder, found: _Found, form: tuple[str, ...], *, complete: bool) -> bool:
    """Whether columns with the names of counts are counts, and not scores called a, b, c and d."""
    table = finder.table
    roles = finder.roles
    columns = [columns[0] for columns in found.values()]
    if set(columns) <= set(roles.scores.values()):
        return False
    if complete and roles.words and form is SIGNATURE:
        return True
    if not all(map(table.holds_counts, columns)):
        return False
    if form is SIGNATURE or roles.words or any(len(table.keys[column]) > 1 for column in columns):
        return True
    if "d" not in found:
        return complete
    rows = [[numbers.parse(row[column], ".") or 0 for column in columns] for row in table.rows]
    same_sum = len(set(map(sum, rows))) == 1
    d_is_largest = sum(row[-1] == max(row) for row in rows) >= 0.9 * len(rows)
    if complete and not (same_sum or d_is_largest or roles.scores):
        roles.warnings.append(
            "The columns a, b, c and d are taken for scores, since their sum varies and d is not the "
            f"largest. If they are counts, set {finder.options.key('columns.a')}."
        )
    return complete and (same_sum or d_is_largest)


def _are_of_longer_expressions(finder: RoleFinder) -> bool:
    if finder.roles.further_words:
        return True
    has_third_count = bool(finder.table.by_alias(("f3", "freq3", "frequency3"), finder.free()))
    return finder.options.inspect and has_third_count and not finder.roles.words


def _only_for_two_words(finder: RoleFinder) -> InputError:
    key = finder.options.key
    return finder.table.error(
        "the candidates have three words or more, and the built-in measures are for two words. "
        f"Longer expressions need your own scores: list their columns in {key('scores')}, "
        f"or give them in {key('score_files')}."
    )


def _lacks_counts(finder: RoleFinder, lacking: list[str], found: _Found) -> InputError:
    table = finder.table
    key = finder.options.key
    if lacking == ["N"] and (question := _size_from_pmi(finder, found)):
        return Ambiguous([question])
    or_size = f", or give the sample size as {key('N')}" if lacking[-1] in ("N", "d") else ""
    return table.error(
        f"no column for the count {' and '.join(lacking)}; the columns are {table.titles(table.columns)}. "
        f"Name it in {key('columns.' + lacking[0])}{or_size}. "
        f"If the columns are scores, list them in {key('scores')}."
    )


def _size_from_pmi(finder: RoleFinder, found: _Found) -> Question | None:
    """A column of PMI, which is log2(f N / (f1 f2)), tells roughly what N was."""
    table = finder.table
    pmi = table.by_alias(("pmi", "mi"), finder.free())
    if not pmi or not table.rows:
        return None
    columns = [pmi[0], found["f"][0], found["f1"][0], found["f2"][0]]
    bits, f, f1, f2 = np.array([[numbers.value_of(row[at]) for row in table.rows] for at in columns])
    with np.errstate(all="ignore"):
        sizes = 2**bits * f1 * f2 / f
    if not np.isfinite(sizes).all() or not 0 < sizes.max() < 1.1 * sizes.min():
        return None
    size = int(float(f"{np.median(sizes):.3g}"))
    key = finder.options.key
    return Question(
        f"The table has words and counts, but not the number of all bigrams, {key('N')}. "
        f"Column {table.title(pmi[0])} fits about {size:,}. Give the exact number if you know it.",
        [Answer(f"there are {size:,} bigrams", {key("N"): size})],
    )
