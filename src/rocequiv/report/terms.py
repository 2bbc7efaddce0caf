"""The words in which one run is spoken of: its scorers' names, its rows, and its outcome."""

from collections.abc import Iterable
from urllib.parse import quote, urlencode

from markupsafe import Markup

from rocequiv.report.wording import joined, say
from rocequiv.results import Results
from rocequiv.results.naming import outcome_names

_WORDS = {"w1": "first word", "w2": "second word", "first word": "first word", "last word": "last word"}


def anchor(measure: str) -> str:
    """The id of a measure's row in the page."""
    return f"measure-{quote(measure, safe='')}"


def pair_address(first: str, second: str) -> str:
    return f"#compare?{urlencode({'first': first, 'second': second})}"


class Terms:
    """Word pairs are candidates, ranked by measures. Any other rows are cases, ranked by scorers."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self.has_formulas = any(entry["kind"] != "column" for entry in results.summary["measures"].values())
        self.about_words = results.about_words
        self.noun, self.item = ("measure", "candidate") if self.about_words else ("scorer", "case")
        table = results.summary["table"]
        columns = [column["name"] for column in table["columns"] if column["role"] == "label"]
        self.outcome: str | None = columns[0] if len(columns) == 1 else None
        self._classes = outcome_names(results)
        self.values = {side: table["label_values"].get(side, []) for side in ("positive", "negative")}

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

    def way(self, column: str) -> str:
        """What one unit of a column is."""
        return _WORDS.get(column, column) if self.about_words else column

    def are_words(self, columns: Iterable[str]) -> bool:
        return self.about_words and all(column in _WORDS for column in columns)

    def name(self, measure: str) -> Markup:
        """The display name, as a link to the measure's row."""
        return say(
            '<a class="name" href="#{}"><bdi>{}</bdi></a>', anchor(measure), self._results.name(measure)
        )

    def in_full(self, measure: str) -> Markup:
        """With the id that settings and tables use, if that is another."""
        same = self._results.name(measure) == measure
        return self.name(measure) if same else say("{} (<code>{}</code>)", self.name(measure), measure)

    def names(self, measures: Iterable[str], most: int = 5) -> Markup:
        """The first few names, then how many more there are."""
        measures = list(measures)
        shown = measures if len(measures) <= most + 1 else measures[:most]
        rest = [f"{len(measures) - most:,} more"] if len(shown) < len(measures) else []
        has_comma = any("," in self._results.name(measure) for measure in shown)
        return joined([*map(self.name, shown), *rest], "; " if has_comma else ", ")
