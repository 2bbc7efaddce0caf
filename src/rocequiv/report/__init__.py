"""A run's results as one offline HTML page, and its findings as sentences."""

from rocequiv.report.conclusions import findings
from rocequiv.report.page import write_report

__all__ = ["findings", "write_report"]
