import random

import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score


def labels(read, cells, header="label", **settings):
    found = read(f"{header},s\n" + "".join(f"{cell},{n}.5\n" for n, cell in enumerate(cells)), **settings)
    return found.frame["label"][found.scores["s"].argsort()].tolist()


@pytest.mark.parametrize(
    ("cells", "positive", "expected"),
    [
        (["1", "0", " Yes", "NO", "TRUE", "false", "1.0", "", "NA"], None, [1, 0, 1, 0, 1, 0, 1]),
        (["+1", "-1"], None, [1, 0]),
        (["yes", "no"], True, [1, 0]),
        (["yes", "no"], False, [0, 1]),
        (["1", "2", "2.0"], 2, [0, 1, 1]),
        (["1", "2"], "1", [1, 0]),
        (["Poor", "good", "POOR"], "poor", [1, 0, 1]),
        (["idiom", "term", "none", ""], ["idiom", "term"], [1, 1, 0]),
        (["NA", "EU"], "NA", [1, 0]),
    ],
)
def test_label_values(cells, positive, expected, read):
    assert labels(read, cells, positive=positive) == expected


def test_several_negative_values_are_shown(read):
    found = read("label,s\nPoor,1\nGood,2\nPor,3\n", positive="Poor")
    assert found.summary.warnings == [
        "These labels all count as negative: 'Good', 'Por'. To leave some out, set input.negative."
    ]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [(None, [1, 0, 0, 0, 0, 1]), ("majority", [1, 1, 0, 0, 0, 1]), ("any", [1, 1, 1, 0, 1, 1])],
)
def test_annotators_votes(rule, expected, read):
    votes = ["1,1,1", "1,1,0", "0,0,1", "0,0,0", "1,0,", "1,,1", ",,"]
    assert labels(read, votes, "ann1,ann2,ann3", annotators=rule) == expected
    assert (
        labels(read, votes, "Eva,Jan,Ota", annotators=rule, columns={"label": ["Eva", 2, "Ota"]}) == expected
    )


def test_kappas_match_scikit_learn_and_nltk(read):
    rng = random.Random(1)
    truth = [rng.random() < 0.3 for _ in range(200)]
    votes = [[int(value != (rng.random() < noise)) for value in truth] for noise in (0.05, 0.1, 0.3)]
    rows = "".join(f"{x},{y},{z},0.5\n" for x, y, z in zip(*votes, strict=True))
    summary = read(f"label1,label2,label3,s\n{rows},,1,0.5\n").summary
    found = summary.agreement
    expected = [cohen_kappa_score(votes[one], votes[other]) for one, other in ((0, 1), (0, 2), (1, 2))]
    assert [pair.kappa for pair in found.cohen] == pytest.approx(expected, abs=1e-12)
    task = AnnotationTask(
        [(who, item, vote) for who, cast in enumerate(votes) for item, vote in enumerate(cast)]
    )
    assert found.fleiss == pytest.approx(task.pi(), abs=1e-12)  # Fleiss's kappa is Scott's pi for many raters
    assert (found.complete_rows, found.partial_rows) == (200, 1)
    assert f"Fleiss's kappa {task.pi():.3f}" in summary.lines()[-1]


def test_kappa_is_undefined_when_all_votes_are_alike(read):
    found = read("ann1,ann2,s\n1,1,0.5\n1,1,0.7\n").summary.agreement
    assert found.fleiss is None and found.cohen[0].kappa is None
