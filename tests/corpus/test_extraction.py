import json
import random
from collections import Counter, defaultdict

import pytest
from corpus.corpora import Token, bigram_tokens, conllu, random_corpus, save

from rocequiv._base.errors import InputError
from rocequiv.corpus import ExtractOptions, bigrams, extract, extract_corpus, index_file, write_contexts
from rocequiv.inputs.annotation.workbook import write_sheet
from rocequiv.tables import read_candidates, write_tsv

DOCUMENTS = random_corpus(3, documents=25)


def run(folder, text, gold=None, **options):
    gold = gold and save(folder, "gold.tsv", gold)
    return extract_corpus(
        save(folder, "corpus", text), ExtractOptions(**{"min_frequency": 1} | options), gold
    )


def rows(extraction, *columns):
    frame = extraction.candidates
    return dict(zip(frame.w1 + " " + frame.w2, map(tuple, frame[list(columns)].to_numpy()), strict=True))


def positives(extraction):
    return {pair for pair, (label,) in rows(extraction, "label").items() if label}


def relation_between(sentence, i, j):
    dependents = [sentence[a].relation for a, b in ((i, j), (j, i)) if sentence[a].head == b + 1]
    return dependents[0] if dependents else "_"


@pytest.mark.parametrize(
    ("kind", "span"), [("adjacent", 4), ("window", 2), ("window", 50), ("dependency", 4)]
)
@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({"keep_punctuation": True}, lambda x, y, relation: True),
        ({"min_frequency": 3}, lambda x, y, relation: "PUNCT" not in (x.tag, y.tag)),
        (
            {"pos_patterns": ["AD* NOUN|VERB", "DET CONTENT"]},
            lambda x, y, relation: (
                (x.tag in ("ADJ", "ADP") and y.tag in ("NOUN", "VERB"))
                or (x.tag == "DET" and y.tag in ("NOUN", "VERB", "ADJ"))
            ),
        ),
        (
            {"relations": ["nmod", "obj"], "stop_words": ["The", "a"]},
            lambda x, y, relation: (
                relation in ("nmod:poss", "obj") and not {x.word, y.word} & {"the", "a", ","}
            ),
        ),
    ],
)
def test_counts_equal_a_plain_count(tmp_path, monkeypatch, kind, span, options, passes):
    monkeypatch.setattr(bigrams, "_TOKENS_AT_ONCE", 97)
    first, second, kept = Counter(), Counter(), defaultdict(list)
    for sentence in (sentence for document in DOCUMENTS for sentence in document):
        for i, j in bigram_tokens(sentence, kind, span):
            x, y, relation = sentence[i], sentence[j], relation_between(sentence, i, j)
            first[x.word] += 1
            second[y.word] += 1
            if passes(x, y, relation):
                kept[x.word, y.word].append((f"{x.tag} {y.tag}", relation))
    expected = [
        [x, y, len(seen), first[x], second[y], first.total()]
        + [max(sorted(values), key=values.count) for values in zip(*seen, strict=True)]
        for (x, y), seen in sorted(kept.items())
        if len(seen) >= options.get("min_frequency", 1)
    ]
    found = run(tmp_path, conllu(DOCUMENTS), bigrams=kind, span=span, **options).candidates
    assert list(found) == ["w1", "w2", "f", "f1", "f2", "N", "pos", "relation"]
    assert found.to_numpy().tolist() == expected


@pytest.mark.parametrize("span", [1, 3])
def test_counts_equal_those_of_nltk(tmp_path, span):
    from nltk.collocations import BigramCollocationFinder

    words = random.Random(0).choices("abcdefg", range(1, 8), k=500)
    finder = BigramCollocationFinder.from_words(words, window_size=span + 1)
    found = rows(run(tmp_path, " ".join(words), bigrams="window", span=span), "f", "f1", "f2")
    assert {pair: f for pair, (f, _, _) in found.items()} == {
        " ".join(p): f for p, f in finder.ngram_fd.items()
    }
    if span == 1:  # NLTK's margins count words: the last is never first in a bigram, nor the first second
        for (x, y), f in finder.ngram_fd.items():
            margins = finder.word_fd[x] - (x == words[-1]), finder.word_fd[y] - (y == words[0])
            assert found[f"{x} {y}"] == (f, *margins)


def test_a_repeated_word_has_no_negative_cell(tmp_path):
    ((f, f1, f2, n),) = rows(run(tmp_path, "ha ha ha ha ha"), "f", "f1", "f2", "N").values()
    assert (f, f1 - f, f2 - f, n - f1 - f2 + f) == (4, 0, 0, 0)


def test_unit_case_and_stop_list(tmp_path):
    text = conllu([[[Token("Dog"), Token("bark"), Token("Loud")]]])
    text = text.replace("Dog\tDog", "Dogs\tDog").replace("Loud\tLoud", "Loud\t_")
    assert list(rows(run(tmp_path, text), "f")) == ["bark loud", "dog bark"]
    assert list(rows(run(tmp_path, text, unit="form", lowercase=False), "f")) == ["Dogs bark", "bark Loud"]
    stop_list = save(tmp_path, "stop.txt", "\ufeffLOUD \r\n\r\nother\r\n")
    assert rows(run(tmp_path, text, stop_list=stop_list), "f", "N") == {"dog bark": (1, 2)}


def test_neither_the_order_nor_the_split_of_files_matters(tmp_path):
    rng, options = random.Random(0), ExtractOptions(min_frequency=2, mwe_categories=["VID"])
    documents = [
        [[t._replace(mwe=rng.choice(["*", f"1:{kind}"])) for t in sentence] for sentence in document]
        for document, kind in zip(DOCUMENTS + DOCUMENTS[:2], ["VID", "VID", "NE"] * 9, strict=True)
    ]
    results = []
    for files in (1, 2, 5, len(documents)):
        rng.shuffle(documents)
        paths = [tmp_path / f"{number}.npz" for number in range(files)]
        for number, path in enumerate(paths):
            index_file(save(tmp_path, "part", conllu(documents[number::files], cupt=True)), options, path)
        results.append(extract(paths, options))
    results.append(extract_corpus(save(tmp_path, "whole", conllu(documents, cupt=True)), options))
    written = set()
    for result in results:
        write_contexts(result.contexts, tmp_path / "contexts.npz")
        summary = json.dumps(result.summary.to_dict())
        written.add((result.candidates.to_csv(), summary, (tmp_path / "contexts.npz").read_bytes()))
    assert len(written) == 1
    assert 0 < results[0].summary.positives < len(results[0].candidates)


def test_an_index_serves_other_filters_but_not_another_reading(tmp_path):
    index = tmp_path / "index.npz"
    index_file(save(tmp_path, "c", "a b c"), ExtractOptions(), index)
    assert len(extract([index], ExtractOptions(min_frequency=1, bigrams="window")).candidates) == 3
    with pytest.raises(InputError, match=r"made with extract\.lowercase True, not False"):
        extract([index], ExtractOptions(lowercase=False))
    with pytest.raises(InputError, match=r"^novel\.txt, line 1: dependency bigrams need trees"):
        extract([index], ExtractOptions(bigrams="dependency"), names=["novel.txt"])


TEXT = "red tape\nred tape\nred car\nred car\nof course\nof course\nhot dog\n"


def test_a_gold_list_and_why_entries_do_not_match(tmp_path):
    gold = "w1\tw2\nRed\tTape\nred\ttape\nblue\tmoon\nred\tmoon\ncar\tdog\ncar\tred\nof\tcourse\nhot\tdog\n"
    result = run(tmp_path, TEXT, gold, min_frequency=2, stop_words=["of"])
    assert rows(result, "label") == {"red car": (0,), "red tape": (1,)}
    report = result.summary.gold
    assert (report.entries, report.matched, sum(report.unmatched.values())) == (7, 1, 6)
    assert report.examples == {
        "word_absent": ["blue moon", "red moon"],
        "never_a_bigram": ["car dog"],
        "reverse_order": ["car red"],
        "filtered": ["of course"],
        "too_rare": ["hot dog"],
    }
    assert "Gold list: 1 of 7 entries are candidates (14.3%). The rest:" in result.summary.lines()
    assert str(tmp_path) not in json.dumps(result.summary.to_dict())


def test_a_gold_list_with_labels_leaves_out_what_it_does_not_judge(tmp_path):
    result = run(tmp_path, TEXT, "w1\tw2\tlabel\nred\ttape\t1\nred\tcar\t0\n")
    assert rows(result, "label") == {"red car": (0,), "red tape": (1,)}
    assert result.summary.gold.unlisted_dropped == 2
    assert len(result.contexts.f) == 4


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        (
            "w1\tw2\ntape\tred\nblue\tmoon\n",
            "line 2: 'tape red' is no candidate .*reverse order.* matches nothing",
        ),
        ("w1\tw2\tlabel\nred\ttape\t1\nRed\ttape\t0\n", "line 3: .*red tape.* line 2"),
    ],
)
def test_bad_gold_lists(tmp_path, gold, message):
    with pytest.raises(InputError, match=rf"gold\.tsv, {message}"):
        run(tmp_path, TEXT, gold)


def test_a_filled_in_sheet_is_valid_input_with_the_same_contexts(tmp_path):
    result = run(
        tmp_path, conllu(random_corpus(0, 12, ["null", "NA", "007", "=A1", "10 000"])), lowercase=False
    )
    sheet = result.candidates.assign(label=result.candidates.index % 2)
    for write, name in ((write_sheet, "sheet.xlsx"), (write_tsv, "sheet.tsv")):
        write(sheet, tmp_path / name)
        assert result.contexts.rows_for(read_candidates(tmp_path / name).frame).tolist() == list(sheet.index)
        again = extract_corpus(
            tmp_path / "corpus", ExtractOptions(min_frequency=1, lowercase=False), tmp_path / name
        )
        assert again.candidates.equals(sheet[again.candidates.columns])


def marked(*sentences):
    def token(text):
        word, _, code = text.partition("/")
        return Token(word, mwe=code or "*")

    return conllu([[list(map(token, sentence.split())) for sentence in sentences]], cupt=True)


ANNOTATED = marked(
    *["take/1:LVC.full place/1", "take place"],
    *["give/1:VPC up/1", "give up", "give up"],
    "new/1:NE york/1 city/1",
    "two/1:NE units/2:NE",
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"take place", "new york", "york city"}),
        ({"marked_share": 1}, {"new york", "york city"}),
        ({"marked_share": 0}, {"take place", "give up", "new york", "york city"}),
        ({"whole_units": True}, {"take place"}),
        ({"mwe_categories": ["LVC", "VPC"], "marked_share": 0.3}, {"take place", "give up"}),
        ({"bigrams": "window", "mwe_categories": "NE"}, {"new york", "york city", "new city"}),
    ],
)
def test_labels_from_annotation(tmp_path, options, expected):
    assert positives(run(tmp_path, ANNOTATED, **options)) == expected


def test_a_gold_list_takes_precedence_over_annotation(tmp_path):
    assert positives(run(tmp_path, ANNOTATED, "w1\tw2\ngive\tup\n")) == {"give up"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"min_freq": 2}, "unknown key 'extract.min_freq'. Did you mean 'min_frequency'"),
        (
            {"bigrams": "skip"},
            "extract.bigrams must be one of 'adjacent', 'window' or 'dependency', not 'skip'",
        ),
        ({"min_frequency": 0}, "extract.min_frequency must be at least 1"),
        ({"span": 2}, "extract.span applies to window bigrams only"),
        ({"stop_words": ["yes", False]}, "extract.stop_words must be text, not False. In YAML, quote"),
        ({"stop_list": ["a", "b"]}, "extract.stop_list must be text or a path"),
        ({"stop_list": "absent.txt"}, "absent.txt: no such file"),
        ({"encoding": "klingon"}, "extract.encoding: unknown encoding"),
        ({"pos_patterns": ["ADJ"]}, "'ADJ' must be two tags"),
        ({"pos_patterns": ["ADJ NN"]}, "extract.pos_patterns: no tag of the corpus matches 'NN'"),
        (
            {"relations": ["dobj"]},
            "extract.relations: 'dobj' does not occur in the corpus. Did you mean 'obj'",
        ),
        ({"vertical_columns": ["word", "lema"]}, "Did you mean 'lemma'"),
        ({"vertical_columns": ["pos"]}, "must name the column 'word'"),
        ({"vertical_columns": ["word"]}, "vertical_columns is set, but the file is read as conllu"),
        ({"marked_share": 50}, "extract.marked_share must be at most 1"),
    ],
)
def test_bad_options(tmp_path, config, message):
    with pytest.raises(InputError, match=message):
        extract_corpus(save(tmp_path, "c", conllu(DOCUMENTS)), ExtractOptions.from_config(config))


def test_null_options_are_the_defaults():
    assert ExtractOptions.from_config(dict.fromkeys(vars(ExtractOptions()))) == ExtractOptions(
        min_frequency=6
    )
