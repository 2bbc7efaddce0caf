"""Each candidate's sentences, as a compressed table."""

import gzip
import shutil
import tempfile
from pathlib import Path

from rocequiv._base.files import atomic, read_json
from rocequiv.corpus import ExtractOptions
from rocequiv.corpus.bigrams import Bigrams
from rocequiv.corpus.index import read_indexes
from rocequiv.corpus.occurrences import occurrences_of
from rocequiv.jobs.job import Job
from rocequiv.tables import read_tsv, write_tsv


def run(job: Job) -> None:
    options = ExtractOptions.from_config(job.settings["extract"])
    _, index = read_indexes(job.inputs["indexes"], options)
    bigrams = Bigrams(index, read_json(job.input("summary"))["corpus"]["bigrams"], options)
    table = occurrences_of(bigrams, read_tsv(job.input("candidates"), ("w1", "w2")))
    with tempfile.TemporaryDirectory(dir=job.outputs[0].parent) as folder, atomic(job.outputs[0]) as partial:
        plain = Path(folder, "occurrences.tsv")
        write_tsv(table, plain)
        # Without a name or a time in its header, the file has the same bytes on every run.
        with (
            plain.open("rb") as source,
            partial.open("wb") as target,
            gzip.GzipFile("", "wb", compresslevel=6, fileobj=target, mtime=0) as packed,
        ):
            shutil.copyfileobj(source, packed)
