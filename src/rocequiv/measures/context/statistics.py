"""The sums that the context measures share, each computed once.

A comparison of C_x with C_y splits into sums over one context and sums over the words that both hold.
Only the latter are taken for each candidate, so a frequent word's long context is not read again and again.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar

import numpy as np
from pydantic import Field

from rocequiv._base.options import Options, Texts, setting
from rocequiv.measures.context.sums import (
    Entries,
    Exact,
    Floats,
    Numbers,
    collect,
    exact,
    fixed,
    fixed_log2,
    own_entries,
    paired_entries,
    shared_entries,
)

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_array

    from rocequiv.corpus import Contexts

Sums = dict[str, Exact]
T = TypeVar("T")

_Weight = Annotated[float, Field(ge=1e-9, le=1 - 1e-9)]


@dataclass(frozen=True, kw_only=True)
class ContextSettings(Options):
    """How contexts are formed and compared. None of this has to be known at extraction."""

    section: ClassVar[str] = "contexts"

    window: int = setting(1, "The sentences on each side of an occurrence's own.", ge=0, lt=2**31)
    open_classes: Texts = setting((), "The tags that count in a context; globs such as N* work.")
    smoothing: _Weight = setting(0.01, "The weight of P(w) in cross entropy and KL divergence.")
    skew: _Weight = setting(0.99, "Alpha of the skew divergence.")


def _once(method: Callable[..., T]) -> Callable[..., T]:
    """Keep a method's results, also when threads ask at the same time."""

    @wraps(method)
    def kept(self: "ContextStatistics", *arguments: str) -> T:
        key = (method.__name__, *arguments)
        with self._lock:
            if key not in self._kept:
                self._kept[key] = method(self, *arguments)
            return self._kept[key]

    return kept


class ContextStatistics:
    """What the context measures need to score the candidates in `frame` (w1, w2, f, f1, f2, N).

    A candidate's scores do not depend on the other rows. Parts are computed on first use and kept; one
    object may serve several threads. Raises InputError if the frame does not belong to the contexts;
    `source` and `lines` are for that message, as in `Contexts.rows_for`.
    """

    def __init__(
        self,
        contexts: "Contexts",
        frame: "pd.DataFrame",
        settings: ContextSettings | None = None,
        *,
        source: str = "the candidates",
        lines: Sequence[int] | None = None,
    ) -> None:
        from rocequiv.measures.context.windows import Windows

        self.settings = settings or ContextSettings()
        rows = contexts.rows_for(frame, source=source, lines=lines)
        self.f = exact(contexts.f[rows])
        self.f1 = contexts.f1[rows]
        self.f2 = contexts.f2[rows]
        self.n = contexts.n
        self._windows = Windows(contexts, rows, self.settings.window, self.settings.open_classes)
        self._open_tokens = max(self._windows.open_frequency.sum(), 1)
        self._lock = threading.RLock()
        self._kept: dict[tuple[str, ...], Any] = {}

    def _rows(self, side: str) -> Numbers:
        return self._windows.x if side == "x" else self._windows.y

    @_once
    def _matrix(self, which: str) -> "csr_array":
        windows = self._windows
        if which in ("left", "right"):
            return windows.neighbours(windows.contexts.before if which == "left" else windows.contexts.after)
        return windows.word_contexts() if which == "words" else windows.bigram_contexts()

    def _own(self, which: str, sums: Callable[[Entries], Sums]) -> Sums:
        matrix = self._matrix(which)
        return collect(own_entries(matrix), matrix.shape[0], sums)

    def _pick(self, compute: Callable[[str], Sums], which: str) -> Sums:
        if which in ("x", "y"):
            return {name: values[self._rows(which)] for name, values in compute("words").items()}
        return compute(which)

    def _background(self, part: Entries) -> Floats:
        """The part of a smoothed probability that comes from P(w)."""
        return self.settings.smoothing * (self._windows.open_frequency[part.columns] / self._open_tokens)

    def _pmi(self, counts: Floats, total: Floats, part: Entries) -> Floats:
        return np.log2(counts * self._open_tokens / (total * self._windows.open_frequency[part.columns]))

    @_once
    def _basics(self, which: str) -> Sums:
        sums = self._own(
            which,
            lambda part: {
                "boolean": part.sizes.astype(object),
                "total": part.sum(part.values),
                "tf": part.sum(part.values**2),
                "count_log": part.sum_fixed(fixed_log2(part.values), part.values),
            },
        )
        log_total = fixed_log2(sums["total"].astype(np.int64)).astype(object)
        return sums | {"entropy": sums["total"] * log_total - sums.pop("count_log")}

    def context(self, which: str) -> Sums:
        """Sums over the context of "x", "y" or "xy", or the "left" or "right" immediate one.

        `total` counts its tokens, `entropy` is total * H in fixed point, and `boolean` and `tf` are the
        squared lengths of its vector.
        """
        return self._pick(self._basics, which)

    @_once
    def _against_corpus(self, which: str) -> Sums:
        total = self._basics(which)["total"].astype(np.float64)
        return self._own(
            which,
            lambda part: {
                "surprise": part.sum_fixed(fixed(-np.log2(self._background(part))), part.values),
                "pmi": part.sum_fixed(fixed(self._pmi(part.values, part.spread(total), part) ** 2)),
            },
        )

    def against_corpus(self, side: str) -> Sums:
        """For "x" or "y", in fixed point: total * the cross entropy to a context with no word in common
        (`surprise`), and the squared length of the PMI vector (`pmi`)."""
        return self._pick(self._against_corpus, side)

    @_once
    def shared(self) -> Sums:
        """Sums over the words that C_x and C_y share. Those with logarithms are in fixed point."""
        smoothing, skew = self.settings.smoothing, self.settings.skew
        totals = [self.context(side)["total"].astype(np.float64) for side in "xy"]

        def sums(part: Entries) -> Sums:
            cx, cy = part.values, part.other
            tx, ty = (part.spread(total) for total in totals)
            px, py = cx * ty, cy * tx  # times tx * ty, which keeps them whole
            background = self._background(part)
            result = {
                "words": part.sizes.astype(object),
                "dot": part.sum(cx * cy),
                "minimum": part.sum(np.minimum(px, py)),
                "pmi": part.sum_fixed(fixed(self._pmi(cx, tx, part) * self._pmi(cy, ty, part))),
            }
            for side, counts, odds, q in (("x", cx, py / px, cy / ty), ("y", cy, px / py, cx / tx)):
                logs = {
                    "relief": np.log2(1 + (1 - smoothing) * q / background),
                    "skew": -np.log2(1 + skew * (odds - 1)),
                    "to_mean": 1 - np.log2(1 + odds),
                }
                result[f"tokens_{side}"] = part.sum(counts)
                result |= {f"{name}_{side}": part.sum_fixed(fixed(log), counts) for name, log in logs.items()}
            return result

        return collect(
            paired_entries(self._matrix("words"), self._rows("x"), self._rows("y")), len(self.f), sums
        )

    @_once
    def _all_contexts(self) -> tuple[Floats, Exact]:
        windows = self._windows
        holders, appearances = windows.appearances()
        weight = windows.open_frequency / self._open_tokens / np.maximum(windows.context_sizes(), 1) ** 2
        confusion = collect(
            paired_entries(appearances, windows.x, windows.y),
            len(self.f),
            lambda part: {"sum": part.sum_small(part.values * part.other * weight[part.columns])},
        )
        return 1.0 / np.maximum(holders, 1) ** 2, confusion["sum"]

    def confusion(self) -> Exact:
        """The sum of P(x|C_w) * P(y|C_w) * P(w) over all words, in units of SMALL_ONE."""
        return self._all_contexts()[1]

    def _tfidf(self, part: Entries) -> Exact:
        return part.sum_small(part.values * part.other * self._all_contexts()[0][part.columns])

    @_once
    def _tfidf_lengths(self, which: str) -> Sums:
        return self._own(which, lambda part: {"tfidf": self._tfidf(part)})

    def squared_length(self, which: str, weights: str) -> Exact:
        """Of the vector of "x", "y" or "xy" with "boolean", "tf" or "tfidf" weights."""
        return self._pick(self._tfidf_lengths if weights == "tfidf" else self._basics, which)[weights]

    @_once
    def _dots(self, side: str) -> Sums:
        n = len(self.f)
        parts = shared_entries(self._matrix("xy"), np.arange(n), self._matrix("words"), self._rows(side))
        return collect(
            parts, n, lambda part: {"tf": part.sum(part.values * part.other), "tfidf": self._tfidf(part)}
        )

    def dot(self, side: str, weights: str) -> Exact:
        """The product of the vectors of xy and of `side`, on the scale of `squared_length`."""
        if weights == "boolean":  # each window of xy is one of x too, so C_x has every word of C_xy
            return self.context("xy")["boolean"]
        return self._dots(side)[weights]

    @_once
    def components_in_bigram_context(self) -> Exact:
        """f(x|C_xy) + f(y|C_xy)."""

        def sums(part: Entries) -> Sums:
            is_first, is_second = (
                part.columns == part.spread(word) for word in (windows.first, windows.second)
            )
            return {"sum": part.sum(part.values * is_first + part.values * is_second)}

        windows = self._windows
        return self._own("xy", sums)["sum"]

    @_once
    def components_in_each_other(self) -> Exact:
        """f(x|C_y) + f(y|C_x)."""
        windows = self._windows
        n = len(self.f)
        sought = windows.one_each(np.concatenate([windows.first, windows.second]))
        rows = np.concatenate([windows.y, windows.x])
        parts = shared_entries(sought, np.arange(2 * n), self._matrix("words"), rows)
        found = collect(parts, 2 * n, lambda part: {"sum": part.sum(part.other)})["sum"]
        return found[:n] + found[n:]

    @_once
    def offsets(self) -> tuple[Exact, Exact]:
        """The sum of the distances between the two words, and the sum of their squares."""
        windows = self._windows
        distance = windows.contexts.distance[windows.occurrences].astype(np.float64)
        plain, squared = (
            exact(np.bincount(windows.candidate, d, len(self.f))) for d in (distance, distance**2)
        )
        return plain, squared

    def spread_over_documents(self) -> tuple[Exact, int]:
        """With T tokens in all: the sum of min(occurrences * T, tokens * f) over the documents, and T."""
        windows = self._windows
        contexts = windows.contexts
        document = np.repeat(np.arange(len(contexts.document_length)), contexts.document_length)
        sizes = np.bincount(document[contexts.token_sentence])
        tokens = int(sizes.sum())
        both = windows.candidate * len(sizes) + document[contexts.occurrence_sentence[windows.occurrences]]
        distinct, times = np.unique(both, return_counts=True)
        candidate, place = np.divmod(distinct, len(sizes))
        sums = np.zeros(len(self.f), dtype=np.int64)
        np.add.at(sums, candidate, np.minimum(times * tokens, sizes[place] * windows.f[candidate]))
        return sums.astype(object), tokens
