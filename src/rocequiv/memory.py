"""Refusing at once what cannot fit in memory."""

from contextlib import suppress

from rocequiv.errors import InputError

_ALWAYS_FITS = 1e8


def available_bytes() -> float:
    """This machine's memory, or a lower limit that is set on this process."""
    import psutil

    limits = [psutil.virtual_memory().total]
    with suppress(AttributeError):  # not every system has such limits
        limits += [psutil.Process().rlimit(kind)[0] for kind in (psutil.RLIMIT_AS, psutil.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0)


def require_memory(needed: float, what: str, advice: str) -> None:
    if needed > _ALWAYS_FITS and needed > (available := available_bytes()):
        sizes = f"about {needed / 1e9:,.1f} GB of memory, and there are {available / 1e9:,.1f}"
        raise InputError(f"{what} would need {sizes}. {advice}")
