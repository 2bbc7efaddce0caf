"""What real corpora hold, and tidy ones do not."""

import pytest
from corpus.corpora import Token, conllu, save

from rocequiv.corpus import ExtractOptions, extract_corpus, looks_like_corpus


@pytest.fixture
def extract(tmp_path):
    def extract(files, gold=None, **settings):
        paths = [save(tmp_path, name, text) for name, text in files.items()]
        return extract_corpus(
            paths, ExtractOptions(min_frequency=1, **settings), gold and save(tmp_path, "gold", gold)
        )

    return extract


def counts(found):
    return {f"{row.w1} {row.w2}": row.f for row in found.candidates.itertuples()}


def test_a_head_that_leads_nowhere_is_no_head(extract):
    sentences = [[Token("hot", "ADJ", head, "amod"), Token("dog", "NOUN", 0, "root")] for head in (2, "-", 7)]
    found = extract({"c.conllu": conllu([sentences])})
    assert counts(found) == {"hot dog": 1} and found.summary.tokens_without_head == 2


def test_both_apostrophes_are_one_in_the_corpus_and_in_its_lists(extract):
    text = {"c.txt": "it's fine\nit’s fine\nl'eau froide\n"}
    found = extract(text, gold="it’s fine\n")
    assert counts(found) == {"it's fine": 2, "l'eau froide": 1} and found.candidates["label"].tolist() == [
        1,
        0,
    ]
    assert counts(extract(text, stop_words="l’eau")) == {"it's fine": 2}


def test_turkish_letter_case(extract):
    text = {"c.txt": "İnce ip\nince ip\nIlık su\nılık su\n"}
    assert counts(extract(text)) == {"ince ip": 2, "ilık su": 1, "ılık su": 1}
    assert counts(extract(text, language="tr")) == {"ince ip": 2, "ılık su": 2}


def test_character_references_are_their_characters(extract):
    text = "".join(
        f"<s>\n{word}\nvert\n</s>\n" for word in ("thé", "th&#233;", "th&#xE9;", "th&eacute;", "a&notes")
    )
    assert counts(extract({"c.vrt": text})) == {"thé vert": 4, "a&notes vert": 1}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.conllup", "# global.columns = FORM PARSEME:MWE\ngive\t1:VPC\nup\t1\nnow\t*\n"),
        ("c.cupt", "# global.columns = ID FORM PARSEME-FR:MWE\n1\tgive\t1:VERB|VPC|X\n2\tup\t1\n3\tnow\t*\n"),
        (
            "c.conllulex",
            "".join(
                "\t".join([str(n), word, *"_" * 8, strong, category, *"_" * 7]) + "\n"
                for n, (word, strong, category) in enumerate(
                    [("give", "1:1", "VPC"), ("up", "1:2", "_"), ("now", "_", "ADV")], 1
                )
            ),
        ),
    ],
)
def test_other_dialects_of_conllu_give_their_units(extract, name, text):
    found = extract({name: text}).candidates
    assert found[["w1", "label", "category"]].to_numpy().tolist() == [["give", 1, "VPC"], ["up", 0, ""]]


def test_an_empty_file_among_several_is_passed_over(extract):
    found = extract({"a.conllu": "", "b.conllu": conllu([[[Token("hot"), Token("dog")]]])})
    assert counts(found) == {"hot dog": 1} and "passed over: 1 of 2" in " ".join(found.summary.lines())


def test_the_share_of_tokens_without_a_lemma_is_told(extract):
    text = conllu([[[Token("hot"), Token("dogs"), Token("taste"), Token("good")]]]).replace(
        "dogs\tdogs", "dogs\t_"
    )
    assert "stand for themselves: 1 (25.0%)" in " ".join(extract({"c.conllu": text}).summary.lines())


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("c", conllu([[[Token("hot"), Token("dog")]]]), True),
        ("c.txt", "Tea is served at five.\nNobody came, sadly.\n", True),
        ("c.xml", "<s>\nhot\tADJ\ndog\tNOUN\n</s>\n", True),
        ("t.txt", "w1 w2 f f1 f2 N label\nhot dog 3 9 9 90 1\n", False),
        ("t.txt", "hot dog 3 9 9 90 1\nred car 2 9 9 90 0\n", False),
        ("t.csv", "sentence,label,s\nTea is served at five.,1,2\n", False),
    ],
)
def test_a_corpus_is_told_from_a_table(tmp_path, name, text, expected):
    assert looks_like_corpus(save(tmp_path, name, text)) == expected
