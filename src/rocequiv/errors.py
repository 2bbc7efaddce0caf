"""The one error for bad input, and help in wording it."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad data or settings. The message is complete and is shown to the user without a traceback."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the nearest choice, or "" if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
