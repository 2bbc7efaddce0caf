"""Users' candidate tables and gold lists into typed values, and the format of result tables."""

from rocequiv.tables.candidates import Candidates, write_candidates
from rocequiv.tables.formats.streams import TextStream, open_binary, text_lines
from rocequiv.tables.gold import Gold, label_from_gold, read_gold
from rocequiv.tables.gold_match import GoldMatch
from rocequiv.tables.labels import NO_LABEL, Agreement
from rocequiv.tables.layout import Layout
from rocequiv.tables.options import TableOptions
from rocequiv.tables.ordering import TEXT_COLUMNS
from rocequiv.tables.reading import peek, read_candidates
from rocequiv.tables.summary import Summary
from rocequiv.tables.tsv import read_tsv, write_tsv

__all__ = [
    "NO_LABEL",
    "TEXT_COLUMNS",
    "Agreement",
    "Candidates",
    "Gold",
    "GoldMatch",
    "Layout",
    "Summary",
    "TableOptions",
    "TextStream",
    "label_from_gold",
    "open_binary",
    "peek",
    "read_candidates",
    "read_gold",
    "read_tsv",
    "text_lines",
    "write_candidates",
    "write_tsv",
]
