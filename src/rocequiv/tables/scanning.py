"""Finding, without a loop over the rows, the few lines of a table that need a closer look."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_NEWLINE, _QUOTE = ord("\n"), ord('"')
_BLOCK_BYTES = 1 << 18  # small enough for the processor's cache


@dataclass(frozen=True)
class Scan:
    """`starts` has each line's offset and then the end of the text; the others have an entry a line."""

    starts: NDArray[np.intp]
    wrong_width: NDArray[np.bool_]
    odd: NDArray[np.bool_]  # of the wrong width, unusually quoted, or possibly no row at all


def scan(data: bytes, separator: str, width: int, header_line: int | None) -> Scan:
    """Look through text whose every line ends in a line feed."""
    text, mark = np.frombuffer(data, np.uint8), separator.encode()
    ends, misfits, quoting, first_bytes, position = [np.zeros(1, np.intp)], [], [], [], 0
    while position < len(data):
        stop = data.find(b"\n", position + _BLOCK_BYTES) + 1 or len(data)
        block = text[position:stop]
        cuts = np.flatnonzero((block == mark[0]) | (block == _NEWLINE))
        last_fields = np.flatnonzero(block[cuts] == _NEWLINE)
        ends.append(cuts[last_fields] + (position + 1))
        first_bytes += [block[:1], text[ends[-1][:-1]]]
        misfits.append(np.diff(last_fields, prepend=-1) != width)
        quoted = data.find(b'"', position, stop) >= 0
        quoting.append(
            _unusual_quoting(block, cuts, last_fields) if quoted else np.zeros(len(last_fields), bool)
        )
        position = stop
    starts = np.concatenate(ends)
    wrong_width = np.concatenate(misfits)
    odd = wrong_width | np.concatenate(quoting)

    # Rows of empty cells, rules and comments start and end with one of very few characters.
    filler = np.zeros(256, bool)
    filler[list(mark + b' \t"-=+:|\n')] = True
    firsts = np.concatenate(first_bytes)
    suspects = np.flatnonzero(filler[firsts] | (firsts == ord("#")))
    suspects = suspects[filler[text[starts[suspects + 1] - 2]]]
    idle = re.compile(rb'"?#[^%b\n]*[%b" \t]*\n|[-=+:|%b" \t]*\n' % ((re.escape(mark),) * 3))
    odd[suspects] |= np.array([bool(idle.match(data, start)) for start in starts[suspects].tolist()], bool)

    if header_line:  # it comes again in files that were joined
        header = text[starts[header_line - 1] : starts[header_line]]
        alike = np.flatnonzero((firsts == header[0]) & (np.diff(starts) == len(header)))
        for offset, byte in enumerate(header[:40]):
            alike = alike[text[starts[alike] + offset] == byte]
        odd[alike] = True
    return Scan(starts, wrong_width, odd)


def _unusual_quoting(
    block: NDArray[np.uint8], cuts: NDArray[np.intp], last_fields: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Lines with any quotation marks other than a pair around a field that holds no separator."""
    firsts = np.concatenate([[0], cuts[:-1] + 1])
    is_quote = block == _QUOTE
    wrapped = is_quote[firsts] & is_quote[cuts - 1] & (cuts - firsts >= 2)
    odd = np.zeros(len(last_fields), bool)
    if np.count_nonzero(is_quote) != 2 * np.count_nonzero(wrapped):
        is_quote[firsts[wrapped]] = is_quote[cuts[wrapped] - 1] = False
        odd[np.searchsorted(cuts[last_fields], np.flatnonzero(is_quote))] = True
    return odd
