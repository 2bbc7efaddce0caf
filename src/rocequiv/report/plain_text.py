"""A run's findings without the page, as plain sentences."""

from rocequiv.report.combining import combining
from rocequiv.report.overview import Overview
from rocequiv.report.practice import practice
from rocequiv.report.remarks import remarks
from rocequiv.report.sameness import sameness
from rocequiv.report.wording import plain
from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of


def findings(results: Results) -> list[str]:
    """The report's findings and then its cautions, as plain sentences."""
    run = Overview(results)
    parts = practice(run.advice, run.terms)
    if len(run.names) > 1:
        parts += sameness(run)
    parts += remarks(run)
    sentences = [*run.headline, *(sentence for part in parts for sentence in part.sentences), *combining(run)]
    return [*map(plain, sentences), *(caution.text for caution in cautions_of(results))]
