"""A run's results as one offline HTML page, and its findings as sentences."""

from typing import TYPE_CHECKING, Any

from rocequiv.report.conclusions import findings

if TYPE_CHECKING:
    from rocequiv.report.page import write_report

__all__ = ["findings", "write_report"]


def __getattr__(name: str) -> Any:
    # The console's headline needs no Jinja.
    if name != "write_report":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rocequiv.report.page import write_report

    return write_report
