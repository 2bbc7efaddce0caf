"""The words in which a page speaks of its data: the scorers' names, the rows, and the outcome."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, urlencode

from markupsafe import Markup

from rocequiv._base.text import joined
from rocequiv.report.wording import first_few, say
from rocequiv.results import Results
from rocequiv.results.cautions import WORD_COLUMNS
from rocequiv.results.naming import display_names, outcome_names

# The library describes its tests in a linguist's words. A table of scores gets these instead.
_FOR_SCORES = {
    r"\bcandidates\b": "cases",
    r"\bcandidate\b": "case",
    r"\bn-best lists\b": "lists of the n highest scores",
    r"\bn-best test\b": "test nbest",
}


def anchor(measure: str) -> str:
    """The id of a measure's row in the page."""
    return f"measure-{quote(measure, safe='')}"


def pair_address(first: str, second: str, place: str = "compare") -> str:
    return f"#{place}?{urlencode({'first': first, 'second': second})}"


class Names:
    """Measures' display names, as links to their rows. `titles` gives the name for each id."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        self.titles = titles

    def name(self, measure: str) -> Markup:
        return say('<a class="name" href="#{}"><bdi>{}</bdi></a>', anchor(measure), self.titles[measure])

    def in_full(self, measure: str) -> Markup:
        """With the id that settings and tables use, if that is another."""
        if self.titles[measure] == measure:
            return self.name(measure)
        return say("{} (<code>{}</code>)", self.name(measure), measure)

    def names(self, measures: Iterable[str], most: int = 5) -> Markup:
        return first_few(map(self.name, measures), most)

    def named_in(self, sentences: Iterable[Markup]) -> list[str]:
        """The measures to which these sentences link."""
        text = "".join(sentences)
        return [measure for measure in self.titles if f'href="#{anchor(measure)}"' in text]


class Terms(Names):
    """Word pairs are candidates, ranked by measures. Any other rows are cases, ranked by scorers."""

    def __init__(self, results: Results) -> None:
        described = results.summary["measures"]
        super().__init__(display_names(described, results.name))
        self.has_formulas = any(entry["kind"] != "column" for entry in described.values())
        self.about_words = results.about_words
        self.noun = "measure" if self.about_words else "scorer"
        self.item = "candidate" if self.about_words else "case"
        columns = results.summary["table"]["columns"]
        label_columns = [column["name"] for column in columns if column["role"] == "label"]
        self.outcome: str | None = label_columns[0] if len(label_columns) == 1 else None
        self._classes = outcome_names(results)

    def label(self, side: str) -> str:
        """What the rows of one class, "positive" or "negative", are called in the user's own table."""
        return side if self.about_words else getattr(self._classes, side) or side

    @property
    def target(self) -> Markup:
        """What a high score should find, such as "cases whose outcome is Poor"."""
        label = self.label("positive")
        if label == "positive":
            return say("positive {}s", self.item)
        if self.outcome is None or self._classes.is_condition:
            return say("cases with <bdi>{}</bdi>", label)
        return say("cases whose <bdi>{}</bdi> is <bdi>{}</bdi>", self.outcome, label)

    def unit(self, column: str) -> str:
        """What rows share in a grouping column, such as their "first word" or their "patient"."""
        return WORD_COLUMNS.get(column, column) if self.about_words else column

    def units(self, columns: Iterable[str]) -> str:
        """What there would be others of in new data: "words", or such as "values of patient"."""
        columns = list(columns)
        if self.about_words and all(column in WORD_COLUMNS for column in columns):
            return "words"
        return f"values of {joined(columns)}"

    def adapted(self, text: str) -> str:
        """One of the library's own texts, in these terms."""
        if not self.about_words:
            for pattern, replacement in _FOR_SCORES.items():
                text = re.sub(pattern, replacement, text)
        return text
