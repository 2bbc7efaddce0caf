"""Columns of text, held so that Python only ever looks at the distinct values."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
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
        codes, values = pd.factorize(texts if isinstance(texts, pd.Series) else np.asarray(texts, object))
        return cls(codes, values.tolist())

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, int | np.integer):
            return self.values[self.codes[rows]]
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        return Cells((used.cumsum() - 1)[codes], list(compress(self.values, used.tolist())))

    def sorted(self, convert: Callable[[str], str]) -> "Cells":
        """The converted cells, with the values in the order of their code points, so that codes sort."""
        codes, values = pd.factorize(pd.array(list(map(convert, self.values)), "string"), sort=True)
        return Cells(codes[self.codes], values.tolist())

    def replaced(self, convert: Callable[[str], str]) -> "Cells":
        """The converted cells."""
        return Cells.of(list(map(convert, self.values)))[self.codes]

    def map(self, function: Callable[[str], Any], dtype: Any = bool) -> NDArray[Any]:
        """The function's result for every row."""
        return np.array([function(value) for value in self.values], dtype=dtype)[self.codes]

    def texts(self) -> NDArray[np.object_]:
        return np.array(self.values, dtype=object)[self.codes]
