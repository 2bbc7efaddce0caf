"""Rankings that know nothing of the pair. A measure that does not beat them shows no association."""

import numpy as np

from rocequiv.measures.contingency import table_measure

BASELINES = (
    table_measure(
        "first_word_rarity",
        "Rarity of the first word",
        "lg(N/R1)",
        lambda t: np.log2(t.N / t.R1),
        source="a baseline",
    ),
    table_measure(
        "second_word_rarity",
        "Rarity of the second word",
        "lg(N/C1)",
        lambda t: np.log2(t.N / t.C1),
        source="a baseline",
    ),
)
