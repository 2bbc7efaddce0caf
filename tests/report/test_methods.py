"""The methods text says what was done in this run, and nothing else."""

import copy

import pytest
from varied_runs import with_settings

from rocequiv.corpus.summary import ExtractionSummary
from rocequiv.report.methods import methods
from rocequiv.report.overview import Overview
from rocequiv.results import Results
from rocequiv.settings import merged


def text_of(results, **options):
    return methods(Overview(results), None, **options)[0]


def test_methods_give_the_settings_and_cite_only_what_was_used(bigrams, scorers):
    text, references = methods(Overview(bigrams), "9.9")
    for part in (
        "rocequiv 9.9",
        "16 grid points",
        "300 draws",
        "200 permutations",
        "level 0.04",
        "90% upper",
    ):
        assert part in text
    assert "was below 0.03" in text
    assert "rocequiv's own" in text
    first_authors = [reference.split(",")[0] for reference in references]
    assert first_authors == [
        "Antoch",
        "DeLong",
        "Holm",
        "Mogstad",
        "Newcombe",
        "Pecina",
        "Pecina",
        "Venkatraman",
    ]
    _, references = methods(Overview(scorers), None)
    assert [reference.split(",")[0] for reference in references] == [
        "Antoch",
        "DeLong",
        "Efron",
        "Mogstad",
        "Rice",
        "Youden",
    ]


def test_methods_describe_the_corpus_and_its_contexts(bigrams):
    results = copy.copy(bigrams)
    corpus = ExtractionSummary("conllu", 1, 900, 12_000, "window", "lemma", 9000, 800, 300, 3, 90).to_dict()
    described = {name: entry | {"kind": "contexts"} for name, entry in bigrams.summary["measures"].items()}
    results.summary = bigrams.summary | {"corpus": corpus, "measures": described}
    extract = {"pos_patterns": ["ADJ NOUN"], "span": 3, "stop_words": ["be"]}
    results.settings = merged(bigrams.settings, {"extract": extract})
    text = text_of(results)
    assert text.startswith(
        "Candidates were window bigrams (span 3) of lower-cased lemmas, in the order of the text, with a "
        "frequency of at least 3 in a corpus of 12,000 tokens. Their parts of speech had to be ADJ NOUN. "
        "Pairs with punctuation or a stop word (be) were excluded."
    )
    assert "Contexts reached 1 sentence to either side" in text


def test_methods_say_what_became_of_disputed_labels(bigrams):
    text = text_of(bigrams)
    assert "3 annotators, who disagreed on 3 rows (Fleiss's kappa 0.924)" in text
    assert "disputed rows became negative" in text


def test_methods_give_each_direction_and_how_it_was_got(scorers):
    assert "Lower scores meant positive for </script>, and higher scores for the others." in text_of(scorers)
    assert "assumed" not in text_of(scorers)
    results = copy.copy(scorers)
    results.summary = scorers.summary | {"assumed_directions": ["50%"], "directions_from_data": ["<!--"]}
    text = text_of(results)
    assert "The direction of 50% was assumed" in text
    assert "The direction of <!-- was chosen from the data." in text
    assert "No direction was chosen" not in text


@pytest.mark.parametrize(
    ("kind", "phrase"),
    [
        ("missing", "Missing or undefined scores, which a had, ranked lowest."),
        ("counted", "Each row was counted as often as its column “cases” says."),
        ("sampled", "from 1 to 5.5), so all estimates describe the whole list of about 1,480 cases."),
        ("sampled", "The test antoch is not valid with sampling weights"),
        ("graded", "mRS ≥ 3 was positive and mRS < 3 negative."),
        ("few_genes", "Cases that share their gene were taken as dependent."),
        ("parts", "repeated within each level of age that had"),
    ],
)
def test_a_step_is_described_only_in_the_run_that_took_it(varied, kind, phrase):
    assert [name for name, results in varied.items() if phrase in text_of(results)] == [kind]


def test_methods_give_the_partial_areas_range_the_filter_and_the_cut_offs(varied):
    results = with_settings(varied["settled"], criteria=["partial_auroc"])
    results = Results(results.files, merged(results.settings, {"input": {"where": {"ward": "x"}}}))
    text = text_of(results)
    assert "partial AUROC (false positive rates from 0 to 0.1)" in text
    assert "Only rows with ward = x were kept" in text
    assert "a specificity of at least 95%" in text


def test_methods_describe_the_examples_labels_its_dependence_and_fixed_words(example):
    text, references = methods(Overview(example), None, is_example=True)
    assert "positive if WordNet lists it as an entry" in text
    assert f"The first word had {example.rows['w1'].nunique():,} different values." in text
    assert "26.6 degrees of freedom" in text
    assert any(reference.startswith("Cameron") for reference in references)
    assert not any(phrase in text for phrase in ("held fixed", "Cut-offs", "weight "))

    results = copy.copy(example)
    words = [f"word{number}" for number in range(12)]
    ways = example.dependence["ways"] | {"w2": example.dependence["ways"]["w2"] | {"fixed": words}}
    results.dependence = example.dependence | {"ways": ways}
    assert all(f"“{word}”" in text_of(results) for word in words)
