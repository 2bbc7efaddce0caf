"""Columns of text, held so that Python only ever looks at the distinct values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Cells:
    """A column of text: each row's index into `values`. Indexing it with rows gives another."""

    codes: NDArray[np.intp]
    values: list[str]

    @classmethod
    def of(cls, texts: Any) -> "Cells":
        codes, values = pd.factorize(np.asarray(texts, dtype=object))
        return cls(codes, values.tolist())

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, int | np.integer):
            return self.values[self.codes[rows]]
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Cells(codes, [self.values[at] for at in used.tolist()])

    def sorted(self, convert: Callable[[str], str]) -> "Cells":
        """The converted cells, with the values in the order of their code points, so that codes sort."""
        converted = list(map(convert, self.values))
        values = sorted(set(converted))
        return Cells(pd.Index(values, dtype=object).get_indexer(converted)[self.codes], values)

    def map(self, function: Callable[[str], Any], dtype: Any = bool) -> NDArray[Any]:
        """The function's result for every row."""
        return np.array([function(value) for value in self.values], dtype=dtype)[self.codes]

    def texts(self) -> NDArray[np.object_]:
        return np.array(self.values, dtype=object)[self.codes]
