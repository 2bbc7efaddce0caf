"""The terms that figures, captions and LaTeX tables use for two kinds of reader."""

from dataclasses import dataclass

_TEST_TITLES = {
    "antoch_paired": "paired Antoch test",
    "antoch": "Antoch test",
    "nbest": "n-best test",
    "delong": "DeLong test",
    "venkatraman": "Venkatraman test",
}


@dataclass(frozen=True)
class Terms:
    measure: str
    row: str
    threshold: str
    tpr: str
    fpr: str
    recall: str
    precision: str
    fixed_fpr: str
    fixed_tpr: str


FOR_WORD_PAIRS = Terms(
    measure="measure",
    row="candidate",
    threshold="threshold",
    tpr="true positive rate",
    fpr="false positive rate",
    recall="recall",
    precision="precision",
    fixed_fpr="rough translation (a fixed level)",
    fixed_tpr="fine translation (a fixed power)",
)
FOR_SCORES = Terms(
    measure="scorer",
    row="case",
    threshold="cut-off",
    tpr="sensitivity",
    fpr="1 − specificity",
    recall="sensitivity",
    precision="positive predictive value",
    fixed_fpr="a fixed specificity",
    fixed_tpr="a fixed sensitivity",
)


def title_of_test(name: str) -> str:
    """What a paper calls a test, without "the"."""
    return _TEST_TITLES.get(name, f"test {name}")
