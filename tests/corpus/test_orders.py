"""Counts in each word order and with each kind of margin, against a plain count."""

from collections import Counter

import pytest
from corpus.corpora import Token, bigram_tokens, conllu, random_corpus, save

from rocequiv._base.errors import InputError
from rocequiv.corpus import ExtractOptions, extract_corpus

FILES = {"de": ["dev", "test"], "fr": ["dev", "test"], "it": ["dev", "test"], "sl": ["dev"]}


def plain_count(documents, kind, order, margins, pattern):
    tokens = []
    for sentence in (sentence for document in documents for sentence in document):
        for i, j in bigram_tokens(sentence, kind):
            x, y = sentence[i], sentence[j]
            if (order == "head_first" and x.head == j + 1) or (order == "unordered" and y.word < x.word):
                x, y = y, x
            tags = [f"{x.tag} {y.tag}", *[f"{y.tag} {x.tag}"] * (order == "unordered")]
            tokens.append((x.word, y.word, not pattern or pattern in tags))
    counted = [(x, y) for x, y, fits in tokens if fits or margins == "all"]
    first, second, n = Counter(x for x, _ in counted), Counter(y for _, y in counted), len(counted)
    if order == "unordered":
        first = second = Counter(word for pair in counted for word in set(pair))
        n *= 2
    f = Counter((x, y) for x, y, fits in tokens if fits and "," not in (x, y))
    return sorted((x, y, f[x, y], first[x], second[y], n) for x, y in f)


@pytest.mark.parametrize("pattern", [None, "VERB NOUN"])
@pytest.mark.parametrize("margins", ["all", "filtered"])
@pytest.mark.parametrize(
    ("kind", "order"),
    [
        *(
            (kind, order)
            for kind in ("adjacent", "window", "dependency")
            for order in ("surface", "unordered")
        ),
        ("dependency", "head_first"),
    ],
)
def test_counts_are_those_of_a_plain_count(tmp_path, kind, order, margins, pattern):
    for seed in range(4):
        documents = random_corpus(seed, documents=15)
        options = ExtractOptions(
            bigrams=kind, order=order, margins=margins, min_frequency=1, pos_patterns=pattern
        )
        found = extract_corpus(save(tmp_path, "c.conllu", conllu(documents)), options)
        table = found.candidates[["w1", "w2", "f", "f1", "f2", "N"]]
        assert list(table.itertuples(index=False, name=None)) == plain_count(
            documents, kind, order, margins, pattern
        )
        f, f1, f2, n = (table[name] for name in ("f", "f1", "f2", "N"))
        assert (f <= f1).all() and (f <= f2).all() and (f1 + f2 - f <= n).all()
        assert found.contexts.rows_for(table).tolist() == list(range(len(table)))


def free_order(tmp_path, category="VID"):
    def both(verb, noun, code):
        first, second = (f"1:{code}", "1") if code else ("*", "*")
        return [
            [Token(verb, "VERB", 0, "root", first), Token(noun, "NOUN", 1, "obj", second)],
            [Token(noun, "NOUN", 2, "obj", first), Token(verb, "VERB", 0, "root", second)],
        ] * 2

    sentences = [
        *both("take", "part", category),
        *both("give", "talk", "LVC.full"),
        *both("eat", "bread", None),
    ]
    return save(tmp_path, "c.cupt", conllu([sentences], cupt=True))


def labels(found):
    return {f"{row.w1} {row.w2}": (row.f, row.label) for row in found.candidates.itertuples()}


def test_surface_order_says_how_many_pairs_it_splits(tmp_path):
    summary = extract_corpus(free_order(tmp_path), ExtractOptions(min_frequency=2)).summary
    assert (summary.split.pairs, summary.split.candidates, summary.split.positives) == (3, 6, 4)
    with pytest.raises(InputError, match=r"splits 3 pairs.*head_first"):
        extract_corpus(free_order(tmp_path), ExtractOptions(min_frequency=4))


@pytest.mark.parametrize(("order", "name"), [("head_first", "take part"), ("unordered", "part take")])
def test_a_gold_list_follows_the_order(tmp_path, order, name):
    for entry in ("take part", "part take"):
        gold = save(tmp_path, "gold.txt", entry + "\n")
        found = labels(
            extract_corpus(free_order(tmp_path), ExtractOptions(order=order, min_frequency=4), gold)
        )
        assert found.pop(name) == (4, 1) and set(found.values()) == {(4, 0)}


def test_units_of_other_categories_are_counted_and_can_be_left_out(tmp_path):
    chosen = {"order": "head_first", "min_frequency": 4, "mwe_categories": "VID"}
    found = extract_corpus(free_order(tmp_path), ExtractOptions(**chosen))
    assert labels(found)["give talk"] == (4, 0) and "extract.other_categories" in " ".join(
        found.summary.lines()
    )
    assert found.candidates["category"].tolist() == ["", "", "VID"]
    found = extract_corpus(free_order(tmp_path), ExtractOptions(**chosen, other_categories="left_out"))
    assert set(labels(found)) == {"take part", "eat bread"} and found.summary.other_categories == 1


def test_what_was_considered_and_rejected_is_no_unit(tmp_path):
    found = extract_corpus(
        free_order(tmp_path, "NotMWE"), ExtractOptions(order="head_first", min_frequency=4)
    )
    assert labels(found)["take part"] == (4, 0)


@pytest.mark.parametrize(
    ("language", "surface", "head_first"),
    [("de", 129, 130), ("fr", 216, 215), ("it", 210, 220), ("sl", 94, 95)],
)
def test_parseme_has_the_positives_of_a_plain_count(reference_file, language, surface, head_first):
    files = [reference_file(f"parseme/{language}-{part}.cupt.xz") for part in FILES[language]]
    found = [
        extract_corpus(files, ExtractOptions(min_frequency=2, order=o)) for o in ("surface", "head_first")
    ]
    assert [each.summary.positives for each in found] == [surface, head_first]
