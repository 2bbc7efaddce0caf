"""What becomes of annotated expressions, the threshold to suggest, the sentences, and the dispersion."""

from collections import Counter, defaultdict

import pytest
from corpus.corpora import Token, bigram_tokens, conllu, random_corpus, save

from rocequiv import score
from rocequiv.corpus import ExtractOptions, extract_corpus
from rocequiv.corpus.bigrams import Bigrams
from rocequiv.corpus.formats import read_sentences
from rocequiv.corpus.index import build_index
from rocequiv.corpus.occurrences import occurrences_of


def marked(text, category="VID"):
    """A sentence whose words in capitals are one annotated expression."""
    tokens, code = [], f"1:{category}"
    for word in text.split():
        tokens.append(Token(word.lower(), mwe=code if word.isupper() else "*"))
        code = "1" if word.isupper() else code
    return tokens


SENTENCES = [
    *[marked("TAKE PLACE")] * 3,
    *[marked("MAKE SENSE", "LVC")] * 2,
    marked("TAKE good CARE"),
    marked("KICK THE OLD BUCKET"),
    marked("SPILL THE BEANS"),
    marked("AUFPASSEN"),
    marked("GIVE UP"),
    *[marked("red car")] * 3,
]


def extraction(folder, **options):
    corpus = save(folder, "corpus.cupt", conllu([SENTENCES], cupt=True))
    return extract_corpus(corpus, ExtractOptions(min_frequency=3, stop_words=["up"], **options))


def test_every_annotated_expression_is_accounted_for(tmp_path):
    found = extraction(tmp_path).summary.coverage
    assert (found.expressions, found.candidates) == (10, 3)
    assert found.lost == {"one_token": 1, "too_long": 2, "not_a_bigram": 1, "filtered": 1, "too_rare": 2}
    assert extraction(tmp_path, mwe_categories=["LVC"]).summary.coverage.expressions == 2


def test_the_suggested_threshold_gives_the_promised_positives(tmp_path):
    assert "With extract.min_frequency set to 2, there would be 2." in " ".join(
        extraction(tmp_path).summary.lines()
    )

    gold = save(tmp_path, "gold.txt", "".join(f"{first} {second}\n" for first in "abcd" for second in "aceg"))
    corpus = save(tmp_path, "random.conllu", conllu(random_corpus(0, documents=30)))
    threshold, promised = extract_corpus(
        corpus, ExtractOptions(min_frequency=9), gold
    ).summary.lower_threshold
    assert extract_corpus(corpus, ExtractOptions(min_frequency=threshold), gold).summary.positives == promised


@pytest.mark.parametrize("order", ["surface", "head_first"])
def test_each_occurrence_has_its_sentence_and_the_places_of_its_words(tmp_path, order):
    options = ExtractOptions(min_frequency=2, order=order)
    documents = random_corpus(2, documents=12)
    tables = []
    for each in (documents, documents[::-1]):
        corpus = save(tmp_path, "corpus.conllu", conllu(each))
        candidates = extract_corpus(corpus, options).candidates
        index = build_index(read_sentences(corpus, options)[1], options)
        tables.append(occurrences_of(Bigrams(index, "dependency", options), candidates))
    assert tables[0].equals(tables[1])
    assert tables[0].groupby(["w1", "w2"]).size().tolist() == candidates["f"].tolist()
    for row in tables[0].itertuples():
        tokens = row.sentence.split(" ")
        assert (tokens[row.position_1], tokens[row.position_2]) == (row.w1, row.w2)


def test_the_dispersion_follows_griess_definition(tmp_path):
    documents = random_corpus(3, documents=9)
    found = extract_corpus(
        save(tmp_path, "corpus.conllu", conllu(documents)), ExtractOptions(min_frequency=1)
    )
    sizes = [sum(map(len, document)) for document in documents]
    times = defaultdict(Counter)
    for number, document in enumerate(documents):
        for sentence in document:
            for first, second in bigram_tokens(sentence, "dependency"):
                times[sentence[first].word, sentence[second].word][number] += 1
    expected = [
        sum(abs(times[row.w1, row.w2][at] / row.f - size / sum(sizes)) for at, size in enumerate(sizes)) / 2
        for row in found.candidates.itertuples()
    ]
    assert list(score(found.candidates, "gries_dp", contexts=found.contexts)["gries_dp"]) == pytest.approx(
        expected
    )
    assert "gries_dp" not in score(found.candidates, "all", contexts=found.contexts)
