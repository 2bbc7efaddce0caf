import math
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from corpus.corpora import Token, bigram_tokens, conllu, random_corpus, save

from rocequiv._base.errors import InputError
from rocequiv.corpus import ExtractOptions, extract_corpus, read_contexts, write_contexts
from rocequiv.measures.context import CONTEXT_MEASURES, ContextSettings, ContextStatistics
from rocequiv.measures.context import sums as context_sums
from rocequiv.measures.context import windows as context_windows

OPEN = ("NOUN", "PROPN", "ADJ", "VERB", "ADV")


def scores(contexts, frame, **settings):
    shared = ContextStatistics(contexts, frame, ContextSettings(**settings))
    table = pd.DataFrame({m.number or m.id: m.function(shared) for m in CONTEXT_MEASURES})
    return table.set_axis(frame.w1 + " " + frame.w2)


def extracted(folder, text, name="corpus.txt", **options):
    result = extract_corpus(save(folder, name, text), ExtractOptions(min_frequency=1, **options))
    return result.contexts, result.candidates


def slow_scores(documents, kind, window, open_classes, smoothing, skew):
    """Every measure of every bigram, word by word from the definitions."""
    around, together = defaultdict(Counter), defaultdict(Counter)
    left, right, offsets = defaultdict(Counter), defaultdict(Counter), defaultdict(list)
    corpus, as_first, as_second = Counter(), Counter(), Counter()
    for document in documents:
        for s, sentence in enumerate(document):
            nearby = [
                (t, i, token.word)
                for t, other in enumerate(document)
                for i, token in enumerate(other)
                if abs(t - s) <= window and token.tag in open_classes
            ]
            for i, token in enumerate(sentence):
                around[token.word].update(w for t, k, w in nearby if (t, k) != (s, i))
                corpus.update([token.word] * (token.tag in open_classes))
            padded = ["<edge>", *(token.word for token in sentence), "<edge>"]
            for i, j in bigram_tokens(sentence, kind):
                pair = sentence[i].word, sentence[j].word
                together[pair].update(w for t, k, w in nearby if (t, k) not in ((s, i), (s, j)))
                left[pair][padded[i]] += 1
                right[pair][padded[j + 2]] += 1
                offsets[pair].append(j - i)
                as_first[pair[0]] += 1
                as_second[pair[1]] += 1
    words = list(corpus)
    df = {w: sum(w in context for context in around.values()) for w in words}
    n, lg = as_first.total(), math.log2

    def p(context):
        return {w: context[w] / context.total() for w in words}

    def entropy(context):
        return -sum(c / context.total() * lg(c / context.total()) for c in context.values())

    def kl(a, b):
        return sum(a[w] * lg(a[w] / b[w]) for w in words if a[w])

    def mix(a, b, weight):
        return {w: weight * a[w] + (1 - weight) * b[w] for w in words}

    def dot(u, v):
        return sum(u[w] * v[w] for w in words)

    def cos(u, v):
        return dot(u, v) / math.sqrt(dot(u, u) * dot(v, v)) if dot(u, u) * dot(v, v) else 0

    def dice(u, v):
        return 2 * dot(u, v) / (dot(u, u) + dot(v, v))

    pw, result = p(corpus), {}
    weightings = [lambda c, w: c > 0, lambda c, w: c, lambda c, w: c and c * n / df[w]]
    for (x, y), distances in offsets.items():
        cx, cy, cxy, a = around[x], around[y], together[x, y], len(distances)
        r1, c1 = as_first[x] / n, as_second[y] / n
        row = result[f"{x} {y}"] = {57: entropy(left[x, y]), 58: entropy(right[x, y])}
        row |= {
            59: r1 * lg(r1) + row[57],
            60: c1 * lg(c1) + row[58],
            "mean_offset": statistics.mean(distances),
        }
        if a > 1:
            row["variance_offset"] = statistics.variance(distances)
        both = sum(around[w][x] * around[w][y] / around[w].total() ** 2 * pw[w] for w in words if around[w])
        row |= {67: both / r1, 68: both / c1}
        if cx and cy:
            px, py = p(cx), p(cy)
            sx, sy, m = mix(pw, px, smoothing), mix(pw, py, smoothing), mix(px, py, 0.5)
            row |= {
                61: -sum(px[w] * lg(sy[w]) for w in words),
                62: -sum(py[w] * lg(sx[w]) for w in words),
                63: 2 * len(set(cx) & set(cy)) / (len(cx) + len(cy)),
                64: math.sqrt(sum((px[w] - py[w]) ** 2 for w in words)),
                65: cos(px, py),
                66: sum(abs(px[w] - py[w]) for w in words),
                69: (kl(px, m) + kl(py, m)) / 2,
                70: cos(*({w: lg(q[w] / pw[w]) if q[w] else 0 for w in words} for q in (px, py))),
                71: kl(px, sy),
                72: kl(py, sx),
                73: kl(px, mix(py, px, skew)),
                74: kl(py, mix(px, py, skew)),
                76: (cy[x] - a + cx[y] - a) / (2 * a),
            }
        if cxy:
            row |= {56: entropy(cxy), 75: (cxy[x] + cxy[y]) / (2 * a)}
            for k, weight in enumerate(weightings):
                vx, vy, vxy = ({w: weight(c[w], w) for w in words} for c in (cx, cy, cxy))
                row[77 + k] = (cos(vx, vxy) + cos(vy, vxy)) / 2
                row[80 + k] = (dice(vx, vxy) + dice(vy, vxy)) / 2
    return pd.DataFrame(result).T.astype(float)


def test_worked_example(tmp_path):
    text = "p x y q\nq x y r x\np x y r\nx s p\ns y t y\nt q r s\n"
    contexts, frame = extracted(tmp_path, text)
    assert frame.query("w1 == 'x' and w2 == 'y'")[["f", "f1", "f2", "N"]].to_numpy().tolist() == [
        [3, 4, 5, 18]
    ]
    expected = """1.950212 0.918296 0.918296 0.436090 0.404963 2.872904 3.682158 0.923077 0.250000 0.821584
        0.625000 0.196406 0.157125 0.114416 -0.244285 0.389446 0.932158 0.385261 0.858448 0.166667 0.333333
        0.786213 0.751144 0.768470 0.763636 0.629756 0.656138"""
    found = scores(contexts, frame, window=0).loc["x y", list(range(56, 83))]
    assert found.tolist() == pytest.approx([float(value) for value in expected.split()], abs=1e-6)


@pytest.mark.parametrize("kind", ["adjacent", "window", "dependency"])
@pytest.mark.parametrize(
    ("seed", "window", "open_classes", "smoothing", "skew"),
    [
        (1, 0, (), 0.01, 0.99),
        (2, 1, (), 0.01, 0.99),
        (3, 2, ("NOUN", "DET"), 0.3, 0.6),
        (4, 100, (), 1e-6, 0.1),
        (5, 0, ("ADJ",), 0.01, 0.99),
    ],
)
def test_against_the_definitions(tmp_path, monkeypatch, kind, seed, window, open_classes, smoothing, skew):
    if seed % 2:  # many small blocks
        monkeypatch.setattr(context_sums, "_ENTRIES_AT_ONCE", 60)
        monkeypatch.setattr(context_windows, "_WINDOWS_AT_ONCE", 40)
    documents = random_corpus(seed, documents=8, words="abcdefghijklmn")
    contexts, frame = extracted(tmp_path, conllu(documents), "c.conllu", bigrams=kind, keep_punctuation=True)
    write_contexts(contexts, tmp_path / "contexts.npz")
    settings = {"window": window, "open_classes": open_classes, "smoothing": smoothing, "skew": skew}
    found = scores(read_contexts(tmp_path / "contexts.npz"), frame, **settings)
    expected = slow_scores(documents, kind, window, open_classes or OPEN, smoothing, skew)
    assert set(found.index) == set(expected.index)
    assert (frame.w1 == frame.w2).any() and (frame.w1 == "the").any()
    if open_classes == ("ADJ",):
        assert expected[[56, 61]].isna().any().all()  # empty contexts are covered
    np.testing.assert_allclose(found, expected.loc[found.index, found.columns], rtol=1e-11, atol=1e-12)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    text = conllu(random_corpus(7, documents=30, words="abcdefghijklmnopqrst"))
    contexts, frame = extracted(tmp_path_factory.mktemp("sample"), text, "c.conllu")
    return contexts, frame, scores(contexts, frame)


@pytest.mark.parametrize("size", [0, 1, 40])
def test_scores_do_not_depend_on_the_other_rows(sample, size):
    contexts, frame, whole = sample
    part = scores(contexts, frame.sample(size, replace=True, random_state=size))
    np.testing.assert_array_equal(part, whole.loc[part.index])


def test_renaming_the_words_changes_no_bit(sample, tmp_path):
    forward, backward = "abcdefghijklmnopqrst", "abcdefghijklmnopqrst"[::-1]
    contexts, frame = extracted(tmp_path, conllu(random_corpus(7, documents=30, words=backward)), "c.conllu")
    rename = dict(zip(backward, forward, strict=True))
    renamed = scores(contexts, frame)
    renamed.index = [" ".join(rename.get(word, word) for word in pair.split()) for pair in renamed.index]
    np.testing.assert_array_equal(renamed, sample[2].loc[renamed.index])


def test_a_word_with_itself_is_at_distance_zero(sample):
    _, frame, table = sample
    same = table[(frame.w1 == frame.w2).to_numpy()]
    assert len(same) > 3
    assert (same[[64, 66, 69, 73, 74]] == 0).all().all()
    assert (same[[63, 65, 70]] == 1).all().all()


def test_equal_entropies_of_different_distributions_tie(tmp_path):
    # 4 lg 4 = 4 * (2 lg 2), and 6 lg 6 = 3 * (2 lg 2) + 2 * (3 lg 3)
    shapes = {"a": [4, 1, 1, 1, 1, 1], "b": [2, 2, 2, 2, 1], "c": [6] + [1] * 7, "d": [2, 2, 2, 3, 3, 1]}
    shapes |= {"e": [1, 2], "f": [7, 14], "g": [5]}
    text = "".join(f"w{i} {x} z\n" * count for x, counts in shapes.items() for i, count in enumerate(counts))
    entropy = scores(*extracted(tmp_path, text))[57]
    assert entropy["a z"] == entropy["b z"] == pytest.approx(math.log2(9) - 8 / 9, rel=1e-14)
    assert entropy["c z"] == entropy["d z"]
    assert entropy["e z"] == entropy["f z"]
    assert entropy["g z"] == 0


def test_logarithms_from_prime_factors():
    numbers = np.array([1, 2, 3, 4, 9, 49, 97, 1001, 2**31 - 1, 3**19, 10**9])
    assert context_sums.fixed_log2(numbers) / context_sums.ONE == pytest.approx(np.log2(numbers), rel=1e-15)


def test_penn_tags_have_open_classes_and_unknown_tags_need_naming(tmp_path):
    def table(noun, determiner, **settings):
        sentences = [[Token(w, determiner if w == "the" else noun) for w in s.split()] for s in text]
        return scores(*extracted(tmp_path, conllu([sentences]), "c.conllu"), **settings)

    text = ["the a b c", "a b the d", "c the a"]
    assert table("NNS", "DT").equals(table("NOUN", "DET"))
    assert table("k1gF", "k3", open_classes=["k1*"]).equals(table("NOUN", "DET"))
    assert table("k1gF", "k3").equals(table("NOUN", "NOUN"))
    with pytest.raises(InputError, match=r"contexts.open_classes: no tag .* 'NUON'.*Did you mean 'NOUN'"):
        table("NOUN", "DET", open_classes=["NUON", "DET"])


def test_threads_share_one_computation(sample, monkeypatch):
    contexts, frame, whole = sample
    calls, original = [], context_windows.Windows.word_contexts
    monkeypatch.setattr(context_windows.Windows, "word_contexts", lambda w: calls.append(1) or original(w))
    shared = ContextStatistics(contexts, frame)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda measure: measure.function(shared), CONTEXT_MEASURES))
    np.testing.assert_array_equal(np.transpose(found), whole)
    assert calls == [1]


def test_the_list_of_measures():
    assert [m.number for m in CONTEXT_MEASURES] == [*range(56, 83), None, None]
    assert {m.number or m.id for m in CONTEXT_MEASURES if m.direction == "lower"} == {
        *(63, 65, 75, 76, "mean_offset", "variance_offset")
    }
    assert {m.number for m in CONTEXT_MEASURES if not m.direction_is_convention} == {57, 58, 76, 77, 80, None}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"window": -1}, "contexts.window must be at least 0, not -1"),
        ({"window": 1.5}, "contexts.window must be a whole number"),
        ({"smoothing": 0}, "contexts.smoothing must be at least 1e-09, not 0"),
        ({"skew": float("nan")}, "contexts.skew must be a number, not nan"),
        ({"windows": 1}, "unknown key 'contexts.windows'. Did you mean 'window'"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(InputError, match=message):
        ContextSettings.from_config(config)


def test_null_settings_are_the_defaults():
    assert ContextSettings.from_config({"window": None, "open_classes": None}) == ContextSettings(window=1)


def test_importing_the_measures_leaves_sparse_matrices_unloaded():
    code = "import sys, rocequiv.measures.context; sys.exit('scipy.sparse' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
