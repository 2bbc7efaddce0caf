import bz2
import gzip
import lzma
import random
import unicodedata
from itertools import islice

import conllu as conllu_package
import pytest
from corpus.corpora import Token, conllu, plain, random_corpus, save, vertical

from rocequiv._base.errors import InputError
from rocequiv.corpus import CorpusPeek, ExtractOptions, extract_corpus, index_file, peek_corpus
from rocequiv.corpus.formats import read_sentences
from rocequiv.corpus.sentence import Unit

TREE = [Token("old", "ADJ", 2, "amod"), Token("man", "NOUN", 3, "nsubj"), Token("sails", "VERB", 0, "root")]
GOOD = conllu([[TREE]])
DOCUMENTS = random_corpus(0, 12, words=["kůň", "žába", "pes", "null", "NA", "007", "#", '"', "_"])


def sentences(folder, name, text, **options):
    return list(read_sentences(save(folder, name, text), ExtractOptions(**options))[1])


def outline(found):
    """Sentences as their words, with | before each document."""
    return ["| " * s.starts_document + " ".join(s.forms) for s in found]


def table(path, **options):
    options = {"min_frequency": 1, "bigrams": "adjacent"} | options
    return extract_corpus(path, ExtractOptions(**options)).candidates


def test_conllu_agrees_with_the_conllu_package(reference_file):
    path = reference_file("en_ewt-all.conllu.gz")
    skipped = 0
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        both = zip(read_sentences(path, ExtractOptions())[1], conllu_package.parse_incr(lines), strict=True)
        for ours, theirs in islice(both, 1000):
            words = [token for token in theirs if isinstance(token["id"], int)]
            skipped += len(theirs) - len(words)
            assert list(zip(ours.forms, ours.lemmas, ours.tags, ours.heads, ours.relations, strict=True)) == [
                (t["form"], t["lemma"], t["upos"], t["head"], t["deprel"]) for t in words
            ]
            assert ours.starts_document == ("newdoc id" in theirs.metadata)
    assert skipped > 100


def test_ranges_and_empty_nodes_are_skipped(tmp_path):
    lines = GOOD.splitlines()
    lines.insert(3, "2.1\tghost" + "\t_" * 8)
    lines.insert(1, "1-2\toldman" + "\t_" * 8)
    (found,) = sentences(tmp_path, "c", "\n".join(lines))
    assert (found.forms, found.heads) == (("old", "man", "sails"), [2, 3, 0])


def test_declared_columns_and_xpos(tmp_path):
    text = "# global.columns = FORM ID XPOS UPOS\n#\t1\tSYM\t_\ndogs\t2\tNNS\tNOUN\n"
    assert list(sentences(tmp_path, "c", text)[0].tags) == ["SYM", "NOUN"]
    assert list(sentences(tmp_path, "c", text, tag_column="xpos")[0].tags) == ["SYM", "NNS"]


def test_cupt_units_may_overlap_and_have_gaps(tmp_path):
    codes = ["1:LVC.full;2:VID", "*", "1", "2", "2"]
    (found,) = sentences(tmp_path, "c", conllu([[[Token("w", mwe=code) for code in codes]]], cupt=True))
    assert found.units == [("LVC.full", [0, 2]), ("VID", [0, 3, 4])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GOOD, CorpusPeek("conllu", True, "dependency", False)),
        (
            conllu([[[Token("hi", head=0)], [Token("a"), Token("b")]]]),
            CorpusPeek("conllu", False, "adjacent", False),
        ),
        (conllu([[[Token("a", head=0)] * 2]]), CorpusPeek("conllu", False, "adjacent", False)),
        (conllu([[TREE]], cupt=True), CorpusPeek("cupt", True, "dependency", True)),
        (conllu([[[Token("a", mwe="_")] * 2]], cupt=True), CorpusPeek("cupt", False, "adjacent", False)),
        (vertical([[TREE]]), CorpusPeek("vertical", False, "adjacent", False)),
        ("1\tThis is the first.\n2\tAnd this the second.\n", CorpusPeek("text", False, "adjacent", False)),
        ("one\ntoken\na\nline\n", CorpusPeek("vertical", False, "adjacent", False)),
        ("# Title\n\tAn indented line.\n\tAnd another one.\n", CorpusPeek("text", False, "adjacent", False)),
    ],
)
def test_the_format_is_found_by_content(tmp_path, text, expected):
    path = save(tmp_path, "corpus.txt", text)
    assert peek_corpus([path], ExtractOptions()) == expected
    summary = extract_corpus(path, ExtractOptions(min_frequency=1)).summary
    assert (summary.bigrams, summary.labels is not None) == (expected.bigrams, expected.has_annotation)


def test_peeking_reads_only_the_start(tmp_path):
    assert peek_corpus(save(tmp_path, "c", GOOD * 20_000 + "broken\0")).has_trees


def test_all_formats_give_the_same_counts(tmp_path):
    expected = table(save(tmp_path, "a", conllu(DOCUMENTS)))
    assert {"null", "na", "007", "kůň"} < set(expected.w1)
    assert table(save(tmp_path, "b", vertical(DOCUMENTS))).iloc[:, :7].equals(expected.iloc[:, :7])
    assert table(save(tmp_path, "c", plain(DOCUMENTS))).iloc[:, :6].equals(expected.iloc[:, :6])


@pytest.mark.parametrize("write", [conllu, vertical, plain])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: gzip.compress(text.encode(), mtime=0),
        lambda text: bz2.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: "\n\n" + text.rstrip(),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_how_a_file_was_saved_changes_nothing(tmp_path, write, change):
    text = write(DOCUMENTS)
    assert table(save(tmp_path, "b", change(text))).equals(table(save(tmp_path, "a", text)))


def test_a_named_encoding(tmp_path):
    path = save(tmp_path, "a", "žlutý kůň".encode("iso-8859-2"))
    assert table(path, encoding="iso-8859-2").w2.tolist() == ["kůň"]
    with pytest.raises(InputError, match=r"a, line 1: .* set extract\.encoding"):
        table(path, encoding="utf-8")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{0}s\tNNS\t{0}"),
        ("", "{0}s\t{0}\tk1gFnP"),
        ("", "{0}s\tNNS\t{0}-n"),
        ("", "{0}s\t{0}"),
        ("<!-- #vrt positional-attributes: word ref lex/ lemma pos -->\n", "{0}s\t1\t|\t{0}\tN"),
    ],
)
def test_vertical_columns_are_found(tmp_path, header, row):
    text = f"{header}<s>\n{row.format('dog')}\n{row.format('cat')}\n</s>\n"
    assert table(save(tmp_path, "c", text))[["w1", "w2"]].to_numpy().tolist() == [["dog", "cat"]]


def test_vertical_structure(tmp_path):
    text = '<?xml version="1.0"?>|<corpus>|<text id="a > b">|<p>|<s n="1">|AT&amp;T|<g/>|.|<|<hi>|x|</hi>'
    text += "|</s>|no|marks|.|here|</p>|more||again|</text>|<text>|<s>|last"
    found = sentences(tmp_path, "c", text.replace("|", "\n"))
    assert outline(found) == ["| AT&T . < x", "no marks .", "here", "more", "again", "| last"]


def test_vertical_trees_and_unknown_lemmas(tmp_path):
    path = save(tmp_path, "c", "<s>\nOlde\t<unknown>\t3\tamod\nred\tred\t3\tamod\nmen\tman\t0\troot\n</s>\n")
    found = table(path, bigrams=None, vertical_columns=["word", "lemma", "head", "relation"])
    assert found[["w1", "w2", "relation"]].to_numpy().tolist() == [
        ["olde", "man", "amod"],
        ["red", "man", "amod"],
    ]


def test_plain_text(tmp_path):
    text = 'It\'s 3.5 well-\xadknown (so!) Then\nहिन्दी भाषा... "a.b."\n \nNew one'
    first, rest = "| It's 3.5 well-known ( so ! )", ['" a . b . "', "| New one"]
    assert outline(sentences(tmp_path, "c", text)) == [first, "Then", "हिन्दी भाषा . . .", *rest]
    wrapped = sentences(tmp_path, "c", text, wrapped_lines=True)
    assert outline(wrapped) == [first, "Then हिन्दी भाषा . . .", *rest]
    assert [sentence.line for sentence in wrapped] == [1, 1, 2, 4]


def test_guesses_and_doubts_are_announced(tmp_path):
    def notes(content):
        return " ".join(extract_corpus(save(tmp_path, "c", content)).summary.lines())

    assert "The longest sentence has 3,000 tokens" in notes("a b c " * 1000)
    assert "Encoding guessed" in notes("Příliš žluťoučký kůň úpěl ďábelské ódy.\n".encode("cp1250") * 9)
    assert "Columns read as: word pos lemma" in notes(vertical([[TREE] * 6]))
    assert "neither UD nor Penn" in notes(vertical([[TREE] * 6]).replace("NOUN", "N"))


def test_progress_reaches_the_size_of_the_file(tmp_path):
    path, seen = save(tmp_path, "c", GOOD * 8000), []
    index_file(path, ExtractOptions(), tmp_path / "index.npz", on_progress=seen.append)
    assert len(seen) > 1 and seen == sorted(seen) and seen[-1] == path.stat().st_size


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("c.conllu", GOOD.replace("\tnsubj", ""), {}, r"line 3: expected 10 fields \(ID FORM .*\), found 9"),
        ("c.conllu", GOOD.replace("\tnsubj", "\ta\tb"), {}, "line 3: expected 10 fields .* found 11"),
        ("c.txt", GOOD.replace("\t", " "), {}, "line 2: .* separated by tabs, not spaces"),
        ("c.conllu", GOOD.replace("\t3\tn", "\tx\tn"), {}, "line 3: the head 'x' is not a word's number"),
        ("c.conllu", GOOD.replace("2\tman", "2\t"), {}, "line 3: the word is empty"),
        ("c.conllu", GOOD[:-1] + GOOD[9:], {}, "line 5: expected the word number 4, found '1'. Is the blank"),
        ("c.conllu", GOOD + conllu([[[Token("a")] * 2]]), {}, "line 7: dependency bigrams need trees"),
        ("c.conllu", conllu([[[Token("a")] * 2]]) + GOOD, {}, "line 2: dependency bigrams need trees"),
        (
            "c.cupt",
            conllu([[[Token("a", mwe="_")] * 2, [Token("b")]]], cupt=True),
            {},
            "line 2: .* not annotated",
        ),
        ("c.txt", "\nsome words", {"bigrams": "dependency"}, "line 2: dependency bigrams need trees"),
        ("c.txt", "some words", {"relations": ["obj"]}, "line 1: extract.relations needs trees"),
        ("c.cupt", conllu([[[Token("a", mwe="VID")]]], cupt=True), {}, "line 2: 'VID' is no multiword code"),
        ("c.cupt", conllu([[TREE, [Token("a", mwe="_")]]], cupt=True), {}, "line 6: .* not annotated"),
        ("c.conllu", GOOD, {"format": "cupt"}, "line 2: expected 11 fields"),
        (
            "c.vert",
            vertical([[TREE]]).replace("\tman", ""),
            {},
            r"line 4: expected 3 fields \(word pos lemma\)",
        ),
        ("c.vert", "a\tb\tc\td\n", {}, "cannot tell what the 4 columns hold.*extract.vertical_columns"),
        ("c.xml", "<doc>\n<p>Some running text.</p>\n</doc>\n", {}, "looks like XML or HTML"),
        ("c.conllu", "", {}, "holds no words"),
        ("c.conllu", "# only a comment\n", {}, "holds no words"),
        ("c.gz", gzip.compress(GOOD.encode(), mtime=0)[:-9], {}, "truncated"),
        (
            "c.txt",
            "a b a b",
            {"min_frequency": 6},
            r"commonest bigram has f = 2, below extract.min_frequency \(6\)",
        ),
        ("c.txt", "a b", {"stop_words": ["a"]}, "the filters remove all 1 bigrams"),
        ("c.txt", "a\n\nb", {}, "no sentence has two words"),
    ],
)
def test_bad_corpora(tmp_path, name, text, options, message):
    path = save(tmp_path, name, text)
    with pytest.raises(InputError, match=message) as error:
        extract_corpus(path, ExtractOptions(**{"min_frequency": 1} | options))
    assert str(error.value).startswith(str(path))


@pytest.mark.parametrize("read", [peek_corpus, extract_corpus])
def test_files_that_do_not_go_together(tmp_path, read):
    trees, flat = save(tmp_path, "trees", GOOD), save(tmp_path, "flat", conllu([[[Token("a")] * 2]]))
    for paths, message in (
        ([flat, trees], "flat, line 2: dependency bigrams need trees"),
        ([trees, save(tmp_path, "text", "a b")], "text is read as text, but .*trees as conllu"),
        ([trees, tmp_path / "." / "trees"], "lists this file twice"),
        ([tmp_path / "absent"], "absent: no such file"),
        (
            [save(tmp_path, "a.vrt", "dog\tN\n"), save(tmp_path, "b.vrt", "dog\tdog\n")],
            "columns word lemma, but",
        ),
        ([], "No corpus file"),
    ):
        with pytest.raises(InputError, match=message):
            read(paths)


@pytest.mark.parametrize("write", [conllu, lambda d: conllu(d, cupt=True), vertical, plain])
def test_damage_gives_a_result_or_an_input_error(tmp_path, write):
    rng, original = random.Random(0), write(random_corpus(1, documents=2)).encode()
    pieces = [
        b"",
        b"\t",
        b"\n",
        b"\n\n",
        b"\r",
        b" ",
        b"_",
        b"#",
        b"0",
        b"99",
        b"-",
        b".",
        b"<s>\n",
        b"<",
        b"\xff",
    ]
    pieces += [b"\0", b"1:X", b";", b"\xc2\xb2", b"9" * 5000, b"\n# global.columns = ID FORM\n", b"&"]
    outcomes = set()
    for _ in range(100):
        data = bytearray(original)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 2, 30, 10_000])] = rng.choice(pieces)
        try:
            found = table(
                save(tmp_path, "c", bytes(data)), bigrams=rng.choice([None, "window"]), encoding="utf-8"
            )
        except InputError as error:
            assert str(tmp_path / "c") in str(error)
            outcomes.add("refused")
        else:
            assert (found.f <= found[["f1", "f2"]].min(axis=1)).all()
            assert (found.f1 + found.f2 - found.f <= found.N).all()
            outcomes.add("read")
    assert outcomes == {"refused", "read"}


def streusle(*marks, comment="# streusle_sent_id = x.1\n"):
    rows = [f"{n}\tw{n}\tw{n}\tX\t_\t_\t0\troot\t_\t{misc}\n" for n, misc in enumerate(marks, 1)]
    return comment + "".join(rows) + "\n"


def test_streusle_5_marks_its_strong_expressions_in_misc(tmp_path):
    gappy = "MWECat=V.LVC.full|MWELemma=take <2> walk|MWELemma[weak]=take <2> walk in|MWELen=4|MWELen[weak]=5"
    split = "MWECat=N|MWELemma=bus timetable|MWELen=3|MWEString=bus time table"
    weak = "MWELemma[weak]=very good|MWELen[weak]=2"
    for comment in ("# streusle_sent_id = x.1\n", ""):
        marks = [weak, "_"], ["_", gappy, "_", "_", "_", "_"], [split, "_", "_"]
        text = "".join(streusle(*each, comment=comment) for each in marks)
        found = [sentence.units for sentence in sentences(tmp_path, "s.conllu", text)]
        assert found == [[], [Unit("V.LVC.full", [1, 4])], [Unit("N", [0, 1, 2])]]
        assert peek_corpus(tmp_path / "s.conllu").has_annotation
    with pytest.raises(InputError, match=r"line 2: the expression 'take <2> walk'"):
        sentences(tmp_path, "s.conllu", streusle(gappy, "_"))


def test_sentences_from_outside_streusle_are_not_annotated(tmp_path):
    marked = streusle("MWECat=N|MWELemma=red tape|MWELen=2", "_")
    assert [each.units for each in sentences(tmp_path, "s.conllu", GOOD + marked)] == [None, None]
    assert sentences(tmp_path, "s.conllu", marked + GOOD)[1].units is None
