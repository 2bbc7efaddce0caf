"""Columns of text, held so that Python only ever looks at the distinct values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Cells:
    """A column of text: each row's index into `values`."""

    codes: NDArray[np.intp]
    values: list[str]

    @classmethod
    def of(cls, texts: Any) -> "Cells":
        codes, values = pd.factorize(np.asarray(texts, dtype=object))
        return cls(codes, values.tolist())

    @classmethod
    def of_bytes(cls, texts: NDArray[np.bytes_]) -> "Cells":
        """From UTF-8 strings whose width is a multiple of 8, without making a Python object a row."""
        parts = texts.view(np.uint64).reshape(len(texts), texts.itemsize // 8)
        digest = parts[:, 0]
        for part in parts.T[1:]:
            digest = digest * _MIXER
            digest = (digest ^ (digest >> np.uint64(32))) * _MIXER ^ part
        codes, digests = pd.factorize(digest)
        example = np.empty(len(digests), np.intp)
        example[codes] = np.arange(len(codes))
        distinct = parts.take(example, axis=0)
        if not np.array_equal(distinct.take(codes, axis=0), parts):  # two texts share a digest
            return cls.of([text.decode() for text in texts.tolist()])
        # Sorting by the first bytes here leaves little for the later, exact sort of the words to do.
        order = np.argsort(distinct[:, 0].view(">u8").astype(np.uint64))
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        return cls(ranks[codes], list(map(bytes.decode, texts[example[order]].tolist())))

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def take(self, rows: NDArray[Any]) -> "Cells":
        """Some rows, with only the values that they use."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        if used.all():
            return Cells(codes, self.values)
        return Cells((np.cumsum(used) - 1)[codes], [self.values[at] for at in np.flatnonzero(used).tolist()])

    def map(self, function: Callable[[str], Any], dtype: Any = bool) -> NDArray[Any]:
        """The function's result for every row."""
        return np.array([function(value) for value in self.values], dtype=dtype)[self.codes]

    def texts(self) -> NDArray[np.object_]:
        return np.array(self.values, dtype=object)[self.codes]
