"""Users' candidate tables and gold lists into typed values, and the format of result tables."""

from rocequiv.tables.streams import TextStream, open_binary, text_lines
from rocequiv.tables.tsv import read_tsv, write_tsv

__all__ = ["TextStream", "open_binary", "read_tsv", "text_lines", "write_tsv"]
