"""Each candidate's sentences, for scoring by a language model."""

import numpy as np
import pandas as pd

from rocequiv.corpus.bigrams import Bigrams
from rocequiv.corpus.index import Index


def occurrences_of(bigrams: Bigrams, candidates: pd.DataFrame) -> pd.DataFrame:
    """One row for each occurrence: w1, w2, the sentence, and the places of the two words among its tokens.

    `sentence.split(" ")[position_1]` is the token of w1. The rows are sorted, so that the order of the
    corpus's files leaves no trace.
    """
    index = bigrams.index
    words = [candidates[word].map(index.word_number).to_numpy(np.int64) for word in ("w1", "w2")]
    candidate, first, second = bigrams.occurrences(bigrams.key(*words))
    sentence = index.sentence[first]
    distinct, place = np.unique(sentence, return_inverse=True)
    table = candidates[["w1", "w2"]].iloc[candidate]
    table = table.assign(
        sentence=_texts(index, distinct)[place],
        position_1=first - index.sentence_start[sentence],
        position_2=second - index.sentence_start[sentence],
    )
    return table.sort_values(list(table), ignore_index=True)


def _texts(index: Index, sentences: np.ndarray) -> np.ndarray:
    # A token such as "10 000" gets a no-break space, so that spaces alone separate tokens.
    forms = np.array([form.replace(" ", "\u00a0") for form in index.forms], dtype=object)
    starts = index.sentence_start
    return np.array(
        [" ".join(forms[index.form[starts[at] : starts[at + 1]]]) for at in sentences], dtype=object
    )
