import pandas as pd
import pytest

from rocequiv._base.errors import InputError
from rocequiv._base.questions import Ambiguous
from rocequiv.tables import NO_LABEL, TableOptions, label_from_gold, read_gold

PAIRS = [("a", "lot"), ("černý", "čaj"), ("null", "hypothesis"), ("class", "struggle"), ("14", "july")]
TABLE = "w1,w2,s\n" + "".join(f"{one},{other},0.5\n" for one, other in [*PAIRS, ("of", "the"), ("in", "a")])


@pytest.fixture
def gold(save):
    return lambda content, **settings: read_gold(
        save(content, "gold.txt"), TableOptions.from_config(settings)
    )


def written(pattern, start=""):
    return start + "".join(
        pattern.format(x=x, z=z, n=n + 1, y=n % 2) + "\n" for n, (x, z) in enumerate(PAIRS)
    )


def entries(found):
    return list(found.frame[["w1", "w2", "label"]].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "content",
    [
        *map(
            written, ["{x} {z}", "{x}\t{z}", "{x},{z}", "{x}_{z}", '"{x} {z}"', "{x}<>{z}<>", " {x}   {z} "]
        ),
        *map(written, ["{x}\t{z}\t{n}0", "{x} {z}\t{n}0", "{n}\t{x}\t{z}", "{x} {z};"]),
        written("{x} {z}", "# true collocations\n\n"),
        written("{x} {z}", "bigram\n"),
        written("{z};{x}", "Gold list\nWord 2;Word 1\n"),
        written("{n},{x} {z}", ",collocation\n"),
        written("{x}\t{z}").replace("\t", " ", 1),
        written("{x} {z}").encode("cp1250"),
        written("{x} {z}").encode("utf-16"),
    ],
)
def test_plain_lists(content, gold):
    found = gold(content)
    assert not found.labelled and entries(found) == [(*pair, 1) for pair in PAIRS]


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (written("{x}\t{z}\t{y}"), {}),
        (written("{x} {z} {y}"), {}),
        (written("{x} {z},{y}"), {}),
        (written("{y},{x},{z},{n}", "label,w1,w2,f\n"), {"columns": {"w1": 3, "label": "absent"}}),
        (written("{x},{z},{y}", "adjective,noun,good\n"), {}),
        (written("{x},{z},k{y}", "w1,w2,kind\n"), {"positive": "k1"}),
        (written("{z},{x},{y},1", "q,p,mine,his\n"), {"columns": {"w1": "p", "w2": "q", "label": "mine"}}),
        (written("{x}~{z}~1~{y}"), {"gold_format": {"separator": "~", "columns": {"label": [3, 4]}}}),
    ],
)
def test_labelled_lists(content, settings, gold):
    found = gold(content, **settings)
    assert found.labelled and entries(found) == [(*pair, n % 2) for n, pair in enumerate(PAIRS)]


def test_unknown_labels_never_pass_for_a_plain_list(gold):
    text = "".join(f"x{n}\ty\t{'TP' if n < 1500 else 'FP'}\n" for n in range(1600))
    with pytest.raises(InputError, match=r"column 3 may hold labels.*input\.gold_format\.columns\.label"):
        gold(text)
    assert gold(text, positive="TP").frame["label"].sum() == 1500
    assert not gold(text, gold_format={"columns": {"label": False}}).labelled


def test_entries_of_other_lengths_are_counted(gold):
    found = gold(written("{x} {z}") + "kick the bucket\nalone\na lot\n")
    assert (len(found.frame), found.not_bigrams, found.repeats) == (5, 2, 1)
    longer = gold("kick the bucket\nby and large\nred tape\nin spite of\nout of hand\n")
    assert (entries(longer), longer.not_bigrams) == ([("red", "tape", 1)], 4)


def test_a_list_that_starts_with_numerals_keeps_its_first_line(gold):
    assert len(gold("'tween decks\n" + "".join(f"{n} july\n" for n in range(30))).frame) == 31


@pytest.mark.parametrize("settings", [{}, {"positive": ">2"}, {"positive": "yes"}])
@pytest.mark.parametrize("content", ["w1,w2,label", "bigram,label\n\n", "w1,w2,label\nword\n"])
def test_a_labelled_list_without_entries(content, settings, gold):
    with pytest.raises(InputError, match=r"holds no (labelled )?pair of words"):
        gold(content, **settings)


def test_conflicting_entries(gold):
    with pytest.raises(InputError, match="line 6: 'a lot' conflicts with line 1"):
        gold(written("{x}\t{z}\t{y}") + "a\tlot\t1\n")


def test_unlisted_candidates_are_negative_or_left_out(gold, read):
    plain = read(TABLE, gold=gold(written("{x} {z}")), require_labels=True).summary
    assert (plain.positives, plain.negatives, plain.unlabelled) == (5, 2, 0)
    labelled = read(TABLE, gold=gold(written("{x} {z} {y}")), require_labels=True).summary
    assert (labelled.positives, labelled.negatives, labelled.unlabelled) == (2, 3, 2)


def test_the_match_says_why_entries_were_not_found(gold):
    frame = pd.DataFrame({"w1": ["red", "new", "black", "red"], "w2": ["tape", "york", "tea", "tape"]})
    found = gold("red tape 1\nNew York 0\ntea black 1\nred tea 1\nhot dog 1\n", letter_case="exact")
    labels, match = label_from_gold(frame, found)
    assert labels.tolist() == [1, NO_LABEL, NO_LABEL, 1]
    assert (match.matched, match.other_case, match.reversed, match.not_together, match.unknown_word) == (
        1,
    ) * 5
    assert label_from_gold(frame, found, str.lower)[0].tolist() == [1, 0, NO_LABEL, 1]


def labels_for(candidates, found):
    frame = pd.DataFrame([pair.split() for pair in candidates], columns=["w1", "w2"])
    return label_from_gold(frame, found)[0].tolist()


def test_letter_case_is_ignored_where_that_is_unambiguous(gold):
    text = "Red tape\nRED TAPE\nnew york\nblack tea\nin Maßen\n"
    candidates = ["red tape", "New York", "black tea", "Black tea", "in massen"]
    assert labels_for(candidates, gold(text)) == [1, 1, 1, 0, 0]
    assert labels_for(candidates, gold(text, letter_case="ignore")) == [1, 1, 1, 1, 0]
    assert labels_for(candidates, gold(text, letter_case="exact")) == [0, 0, 1, 0, 0]
    assert labels_for(candidates, gold(text, inspect=False)) == [0, 0, 1, 0, 0]


def test_the_summary_counts_entries_in_another_letter_case(gold, read):
    summary = read(TABLE, gold=gold("A Lot\nČerný čaj\nof the\n")).summary
    assert (
        summary.positives == 3 and "3 of 3 entries matched, 2 of them in another" in summary.gold.lines()[0]
    )


def test_a_list_that_tells_spellings_apart_is_followed(gold):
    found = gold("White House 1\nwhite house 0\nred tape 1\n")
    assert labels_for(["white house", "red tape"], found) == [0, 1]


def test_ambiguous_letter_case_is_a_question_that_each_answer_ends(gold):
    candidates = ["new york", "NEW YORK", "red tape"]
    with pytest.raises(Ambiguous, match="1 entry") as caught:
        labels_for(candidates, gold("New York\nred tape\n"))
    choices = [answer.settings["input.letter_case"] for answer in caught.value.questions[0].answers]
    found = [labels_for(candidates, gold("New York\nred tape\n", letter_case=choice)) for choice in choices]
    assert found == [[1, 1, 1], [0, 0, 1]]


def test_a_list_that_matches_nothing(gold, refusal):
    message = refusal(TABLE, gold=gold("A Lot\nhot dog\n", letter_case="exact"))
    assert (
        "gold.txt: the gold list matches no candidate" in message and "1 with another letter case" in message
    )
    assert "needs the candidates' words" in refusal("s,t\n1,2\n", gold=gold("a lot\n"))


def test_the_wordnet_list(reference_file):
    found = read_gold(reference_file("oewn-two-word-entries.tsv"))
    assert (len(found.frame), found.labelled, found.frame["line"][0]) == (46351, False, 2)
