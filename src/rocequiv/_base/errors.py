"""The one error for bad input, and help in wording it."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# How the message of a failure begins, on the console and in a job's log.
BAD_INPUT = "Error: "
NO_ACCESS = "Cannot read or write: "
NO_MEMORY = "Out of memory: "


class InputError(ValueError):
    """Bad data or settings. The message is complete and is shown to the user without a traceback."""

    remedies: Sequence[Mapping[str, Any]] = ()  # settings, by dotted key, that `rocequiv check` may try

    def mended_by(self, *remedies: Mapping[str, Any]) -> "InputError":
        self.remedies = remedies
        return self


class TooFew(InputError):
    """Sound input that leaves too little to compare. A study lists such an analysis, and goes on."""


def explanation(error: BaseException) -> str | None:
    """The one message for a failure that is not a fault in the code."""
    if isinstance(error, MemoryError):
        return f"{NO_MEMORY}{str(error) or 'the work did not fit'}. Give the run more memory, or fewer cores."
    if isinstance(error, InputError):
        return f"{BAD_INPUT}{error}"
    if isinstance(error, OSError):
        return f"{NO_ACCESS}{error}"
    return None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the nearest choice, or "" if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
