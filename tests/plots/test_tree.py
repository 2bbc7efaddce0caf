import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from rocequiv import InputError, plots
from rocequiv._base.text import p_text
from rocequiv.clustering import cluster
from rocequiv.equivalence import Comparison
from rocequiv.plots.colours import group_colour


def comparison(log10_p):
    """Of scorers named by single letters, the earlier in the alphabet the better."""
    rows = [("nbest", *pair, value, "ok") for pair, value in log10_p.items()]
    names = sorted(set("".join(log10_p)))
    pairs = pd.DataFrame(rows, columns=["test", "a", "b", "log10_p", "status"])
    return Comparison(pairs, pd.Series(np.linspace(0.9, 0.6, len(names)), index=names))


def merges(artists):
    return [branch[1, 0] for branch in artists.areas["branches"].get_segments()[::2]]


def test_branches_stand_at_the_merges():
    found = comparison({"AB": np.log10(0.8), "AC": np.log10(0.1), "BC": np.log10(0.3)})
    artists = plots.plot_dendrogram(Figure().subplots(), cluster(found), scale="linear")
    assert merges(artists) == pytest.approx([0.2, 0.9])
    assert artists.guides["cut"].get_xdata()[0] == pytest.approx(0.95)


def test_zero_distances_and_the_floor():
    found = comparison({"AB": 0.0, "AC": 0.0, "BC": 0.0, "AD": -1e6, "BD": -1e6, "CD": -1e6})
    ax = Figure().subplots()
    artists = plots.plot_dendrogram(ax, cluster(found))
    assert merges(artists) == [0, 0, 1e6]
    assert [text.get_text() for text in artists.texts] == list("ABCD")
    colours = [to_hex(colour).upper() for colour in artists.points["leaves"].get_edgecolor()]
    assert colours == [group_colour(1)] * 3 + [group_colour(2)]
    cut, top = (ax.transData + ax.transAxes.inverted()).transform([(1.3, 0), (1e6, 0)])[:, 0]
    assert 0.05 < cut < top < 1


def test_the_matrix_takes_a_pair_on_the_cut_as_rejected():
    found = comparison({"AB": -1.0, "AC": -9.0, "BC": -2.5})
    clustering = cluster(found, adjust="holm", alpha=0.005 * 1.3)
    assert clustering.log10_cut == -2.5
    artists = plots.plot_proximity(Figure().subplots(), found, clustering)
    pixels = artists.areas["cells"].get_array()
    dark = pixels[:: len(pixels) // 3, :: len(pixels) // 3, 0] < 50
    assert dark.tolist() == [[True, True, False], [True, True, False], [False, False, True]]


def test_an_unknown_scale_is_refused():
    with pytest.raises(InputError, match="scale must be"):
        plots.plot_dendrogram(Figure().subplots(), cluster(comparison({"AB": -1.0})), scale="ln")


@pytest.mark.parametrize(
    ("log10_p", "text"), [(0, "1"), (-1.30103, "0.05"), (-7.6, "2.5 × 10⁻⁸"), (-400.001, "10⁻⁴⁰⁰")]
)
def test_p_values_as_text(log10_p, text):
    assert p_text(log10_p, "figure") == text
