"""Formulas of the 2x2 table that are longer than a line or shared by several measures.

A symmetric formula is grouped so that swapping b and c changes no bit, and a fraction is formed by
one division where possible, so that equal fractions tie.
"""

import numpy as np

from rocequiv.measures.contingency import Contingency, Floats
from rocequiv.measures.families import ochiai
from rocequiv.measures.likelihood import LN2, cell_sum


def lift(t: Contingency) -> Floats:
    """a/E."""
    return t.a * t.N / (t.R1 * t.C1)


def pmi(t: Contingency) -> Floats:
    ratio = lift(t)
    return np.where(np.abs(ratio - 1) < 0.25, np.log1p(t.D / (t.R1 * t.C1)) / LN2, np.log2(ratio))


def npmi(t: Contingency) -> Floats:
    return np.where(lift(t) == 0, -1.0, pmi(t) / np.log2(t.N / t.a))


def if_seen(t: Contingency, values: Floats) -> Floats:
    """`values`, with the limit 0 for a = 0."""
    return np.where(t.a == 0, 0.0, values)


def salience(t: Contingency) -> Floats:
    # The limit at a = 0 is +inf, which would put unseen pairs above a scale that ends at 0.
    return np.where(t.a == 0, np.nan, np.log2(ochiai(t)) * np.log2(t.a))


def squared_log_likelihood_ratio(t: Contingency) -> Floats:
    terms = [np.where(o == 0, 0.0, np.log(o) / e) for o, e in zip(t.cells, t.expected, strict=True)]
    return 4 * cell_sum(terms)


def mean_conditional(cell: Floats, row: Floats, column: Floats) -> Floats:
    return cell * (row + column) / (2 * (row * column))


def fourth_sokal_sneath(t: Contingency) -> Floats:
    return (mean_conditional(t.a, t.R1, t.C1) + mean_conditional(t.d, t.R2, t.C2)) / 2


def fager(t: Contingency) -> Floats:
    # Factored, so that the pairs whose two terms cancel all score exactly 0.
    smaller, larger = np.minimum(t.R1, t.C1), np.maximum(t.R1, t.C1)
    return (np.sqrt(t.a * t.a / smaller) - 0.5) / np.sqrt(larger)


def baroni_urbani(t: Contingency) -> Floats:
    agreement = t.a + np.sqrt(t.a * t.d)
    return agreement / (agreement + (t.b + t.c))


def unigram_subtuples(t: Contingency) -> Floats:
    h = t.haldane
    return np.log(h.a * h.d / (h.b * h.c)) - 3.29 * np.sqrt(cell_sum([1 / cell for cell in h.cells]))


def u_cost(t: Contingency) -> Floats:
    return np.log1p(np.minimum(t.R1, t.C1) / np.maximum(t.R1, t.C1)) / LN2


def s_cost(t: Contingency) -> Floats:
    return 1 / np.sqrt(np.log2(2 + np.minimum(t.b, t.c) / (t.a + 1)))


def r_cost(t: Contingency) -> Floats:
    return (np.log1p(t.a / t.R1) / LN2) * (np.log1p(t.a / t.C1) / LN2)


def added_value(t: Contingency) -> Floats:
    return np.maximum(t.D / (t.N * t.R1), t.D / (t.N * t.C1))


def collective_strength(t: Contingency) -> Floats:
    return (t.a + t.d) * (t.R1 * t.C2 + t.R2 * t.C1) / ((t.R1 * t.C1 + t.R2 * t.C2) * (t.b + t.c))


def chi_squared_yates(t: Contingency) -> Floats:
    return np.sign(t.D) * t.N * (np.maximum(np.abs(t.D) - t.N / 2, 0) ** 2 / t.margin_product)
