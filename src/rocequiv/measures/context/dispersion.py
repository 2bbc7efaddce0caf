"""How evenly a candidate is spread over the documents of the corpus."""

from rocequiv.measures.base import Measure
from rocequiv.measures.context.statistics import ContextStatistics
from rocequiv.measures.context.sums import Floats, ratio


def deviation_of_proportions(statistics: ContextStatistics) -> Floats:
    shared, tokens = statistics.spread_over_documents()
    return ratio(statistics.f * tokens - shared, statistics.f * tokens)


DISPERSION = Measure(
    id="gries_dp",
    name="Gries's dispersion over documents (DP)",
    formula="sum |v_i/a - s_i| / 2, over the documents",
    source="Gries 2008",
    function=deviation_of_proportions,
    direction="lower",
    needs="contexts",
    direction_is_convention=True,
)
