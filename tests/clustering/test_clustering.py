import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

from rocequiv import Comparison, InputError, cluster
from rocequiv.clustering.options import LINKAGES
from rocequiv.equivalence.multiplicity import adjusted


def comparison(names, log10_p, auroc=None, identical=()):
    pairs = pd.DataFrame(itertools.combinations(names, 2), columns=["a", "b"])
    status = ["identical" if pair in identical else "ok" for pair in itertools.combinations(names, 2)]
    pairs = pairs.assign(test="nbest", log10_p=np.asarray(log10_p, float), status=status)
    return Comparison(pairs, pd.Series(0.5 if auroc is None else auroc, index=list(names)))


def parts(table, column):
    return {frozenset(part) for _, part in table.groupby(column)["measure"]}


def test_distances_are_not_taken_for_observations():
    found = cluster(comparison("ABC", np.log10(1 - np.array([0.2, 0.9, 0.7]))))
    assert found.tree.heights.tolist() == pytest.approx([0.2, 0.9])


@pytest.mark.parametrize("linkage", LINKAGES)
def test_zero_distances_share_a_class_and_a_group(linkage):
    found = cluster(comparison("ABCD", [0, 0, -1e6, 0, -1e6, -1e6], [0.6, 0.6, 0.6, 0.9]), linkage=linkage)
    assert found.tree.heights.tolist() == pytest.approx([0, 0, 1])
    assert found.table.to_numpy().tolist() == [
        ["D", 1, 1, True],
        ["A", 2, 2, True],
        ["B", 2, 2, False],
        ["C", 2, 2, False],
    ]


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("seed", range(4))
def test_against_scipy_on_one_minus_p(linkage, seed):
    rng = np.random.default_rng(seed)
    names = list("abcdefghijkl")
    p = rng.random(66) ** 4
    found = cluster(comparison(names, np.log10(p), rng.random(12)), linkage=linkage, alpha=0.4, groups=2)
    merges = hierarchy.linkage(1 - p, linkage)
    np.testing.assert_allclose(found.tree.heights, merges[:, 2])
    classes = hierarchy.fcluster(merges, 0.6, "distance")
    groups = hierarchy.fcluster(merges, min(2, classes.max()), "maxclust")
    expected = pd.DataFrame({"measure": names, "class": classes, "group": groups})
    assert parts(found.table, "class") == parts(expected, "class")
    assert parts(found.table, "group") == parts(expected, "group")


def test_the_tree_keeps_its_shape_where_one_minus_p_rounds_to_one():
    found = cluster(comparison("ABCD", [-900, -50, -900, -900, -400, -900]), groups=2)
    assert found.tree.heights.tolist() == [1, 1, 1]
    assert found.tree.log10_p.tolist() == [-50, -400, -900]
    assert parts(found.table, "group") == {frozenset("AC"), frozenset("BD")}


@pytest.mark.parametrize("adjust", ["none", "holm", "bh"])
@pytest.mark.parametrize("seed", range(5))
def test_a_class_holds_no_rejected_pair_and_its_best_represents_it(adjust, seed):
    rng = np.random.default_rng(seed)
    names = [f"m{i:02}" for i in range(15)]
    log10_p = -rng.exponential(2, 105).round(1)
    auroc = rng.random(15).round(1)
    table = cluster(comparison(names, log10_p, auroc), adjust=adjust, groups=3).table.set_index("measure")
    kept = dict(zip(itertools.combinations(names, 2), 10 ** adjusted(log10_p, adjust) > 0.05, strict=True))
    classes = [sorted(part.index) for _, part in table.groupby("class")]
    for members in classes:
        assert all(kept[pair] for pair in itertools.combinations(members, 2))
        best = min(members, key=lambda name: (-auroc[names.index(name)], name))
        assert table.loc[members].query("representative").index.tolist() == [best]
    for first, second in itertools.combinations(classes, 2):  # no two classes could have been joined
        assert not all(kept[min(a, b), max(a, b)] for a in first for b in second)
    assert table.groupby("class")["group"].nunique().eq(1).all()


def test_ties_are_broken_by_name_not_by_the_order_given():
    forward = cluster(comparison("ABCD", [-1, -1, -9, -9, -9, -9]))
    backward = cluster(comparison("DCBA", [-9, -9, -9, -9, -1, -1]))
    assert forward.tree.newick() == backward.tree.newick()
    assert frozenset("AB") in parts(forward.table, "class")


@pytest.mark.parametrize("linkage", LINKAGES)
def test_identical_rankings_merge_before_another_pair_with_p_one(linkage):
    found = cluster(comparison("ABC", [0, -9, 0], identical={("B", "C")}), linkage=linkage)
    assert found.tree.children[0].tolist() == [1, 2]


def test_newick_quotes_names():
    tree = cluster(comparison(["it's (x):1,", "log_dice", "pmi"], [-1, -3, -2])).tree
    assert tree.newick(log=True) == "(('it''s (x):1,':1.0,'log_dice':1.0):2.0,pmi:3.0);\n"


@pytest.mark.parametrize("bad", [{"linkage": "ward"}, {"alpha": 0}, {"groups": 0}, {"adjust": "x"}])
def test_bad_settings_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        cluster(comparison("AB", [-1]), **bad)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_rounding_on_another_processor_changes_no_tree_and_no_class(linkage):
    rng = np.random.default_rng(0)
    log10_p = -rng.integers(0, 6, 66) / 2
    expected = cluster(comparison("abcdefghijkl", log10_p), linkage=linkage)
    for _ in range(5):
        rounded = log10_p * (1 + 1e-13 * rng.normal(size=66)) - 1e-15 * rng.random(66)
        found = cluster(comparison("abcdefghijkl", rounded), linkage=linkage)
        np.testing.assert_array_equal(found.tree.children, expected.tree.children)
        pd.testing.assert_frame_equal(found.table, expected.table)
