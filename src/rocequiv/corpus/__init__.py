"""From corpus files to labelled candidates and their contexts.

The names load on first use: the registry of measures imports a part of this package and must stay light.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rocequiv.corpus.contexts import Contexts, read_contexts, write_contexts
    from rocequiv.corpus.extraction import Extraction, extract, extract_corpus, preview
    from rocequiv.corpus.formats import CorpusPeek, peek_corpus
    from rocequiv.corpus.index import index_file
    from rocequiv.corpus.options import ExtractOptions
    from rocequiv.corpus.recognition import looks_like_corpus
    from rocequiv.corpus.summary import ExtractionSummary, GoldReport

_HOME = {
    "Contexts": "contexts",
    "CorpusPeek": "formats",
    "ExtractOptions": "options",
    "Extraction": "extraction",
    "ExtractionSummary": "summary",
    "GoldReport": "summary",
    "extract": "extraction",
    "extract_corpus": "extraction",
    "index_file": "index",
    "looks_like_corpus": "recognition",
    "peek_corpus": "formats",
    "preview": "extraction",
    "read_contexts": "contexts",
    "write_contexts": "contexts",
}

__all__ = [
    "Contexts",
    "CorpusPeek",
    "ExtractOptions",
    "Extraction",
    "ExtractionSummary",
    "GoldReport",
    "extract",
    "extract_corpus",
    "index_file",
    "looks_like_corpus",
    "peek_corpus",
    "preview",
    "read_contexts",
    "write_contexts",
]


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME[name]}"), name)
