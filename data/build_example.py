"""Rebuild the bundled example from WordNet 3.0.

    python data/build_example.py /usr/share/wordnet [--check]

The glosses are lemmatised and written as a vertical file, which rocequiv's own extraction then reads.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from rocequiv.corpus import ExtractOptions, extract_corpus, write_contexts
from rocequiv.corpus.text import tokenise
from rocequiv.tables import write_tsv

TABLE, CONTEXTS = "wordnet-glosses.tsv", "wordnet-glosses.contexts.npz"
OPTIONS = ExtractOptions(
    format="vertical",
    vertical_columns=("word", "pos", "lemma"),
    bigrams="adjacent",
    min_frequency=3,
    pos_patterns=("NOUN|ADJ|VERB NOUN|ADJ|VERB",),
)

CLASSES = ("noun", "verb", "adj", "adv")
SENSE_CLASSES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# The rules of detachment of WordNet's morphy(7WN), as ending:replacement.
ENDINGS = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}
# WordNet lists many of these as rare content words: "in" is an inch, "he" is helium.
FUNCTION_WORDS = """
a an the this that these those some any each every either neither no all both another other others such
many much more most few less least several various certain same own very only
two three four five six seven eight nine ten eleven twelve twenty hundred thousand million
i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
myself yourself himself herself itself oneself ourselves themselves one one's
someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
who whom whose which what whatever whoever when where why how there here
about above across after against along among around as at before behind below beneath beside between beyond
by down during for from in inside into like near of off on onto out outside over per since through throughout
to toward towards under until up upon via with within without
and or but nor so yet if because although though while whereas whether unless than then not
be am is are was were been being have has had having do does did done doing
can could may might must shall should will would cannot e g s etc
"""


class WordNet:
    """The entries, glosses and morphology of a WordNet dictionary folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.function_words = set(FUNCTION_WORDS.split())
        self.entries = {pos: {line.split()[0] for line in self._lines(f"index.{pos}")} for pos in CLASSES}
        self.exceptions = {
            pos: {form: bases for form, *bases in map(str.split, self._lines(f"{pos}.exc"))}
            for pos in CLASSES
        }
        self.frequency: Counter[tuple[str, str]] = Counter()
        for key, _, count in map(str.split, self._lines("cntlist.rev")):
            lemma, sense = key.split("%")
            self.frequency[lemma, SENSE_CLASSES[sense[0]]] += int(count)
        self._analysed: dict[str, tuple[str, str]] = {}

    def _lines(self, name: str) -> list[str]:
        lines = (self.folder / name).read_text(encoding="ascii").splitlines()
        return [line for line in lines if not line.startswith(" ")]  # the licence is indented

    def glosses(self) -> Iterator[str]:
        for pos in CLASSES:
            yield from (line.partition(" | ")[2] for line in self._lines(f"data.{pos}"))

    def two_word_entries(self) -> set[tuple[str, ...]]:
        """Lemmatised like the glosses, so that "united states" is found."""
        split = (entry.split("_") for pos in CLASSES for entry in self.entries[pos])
        return {
            tuple(self.analyse(word)[0] for word in words)
            for words in split
            if len(words) == 2 and all(words)
        }

    def _bases(self, word: str, pos: str) -> list[str]:
        if word in self.exceptions[pos]:
            bases = self.exceptions[pos][word]
        elif pos == "noun" and (word.endswith("ss") or len(word) <= 2):
            bases = []
        else:
            rules = (rule.split(":") for rule in ENDINGS[pos].split())
            bases = [word.removesuffix(ending) + new for ending, new in rules if word.endswith(ending)]
        return [base for base in bases if base in self.entries[pos]]

    def analyse(self, word: str) -> tuple[str, str]:
        """The lemma and tag of a word in lower case, chosen without regard to its context."""
        if word not in self._analysed:
            self._analysed[word] = self._choose(word)
        return self._analysed[word]

    def _choose(self, word: str) -> tuple[str, str]:
        if not any(map(str.isalpha, word)):
            return word, "NUM" if word[0].isdigit() else "PUNCT"
        if word in self.function_words:
            return word, "X"
        if word.endswith("ves") and word in self.exceptions["noun"] and (bases := self._bases(word, "noun")):
            return bases[0], "NOUN"  # by frequency, "leaves" would be the verb
        readings = [(word, pos) for pos in CLASSES if word in self.entries[pos]]
        # An entry such as "building" stays itself, but "years" may still be the plural of "year".
        classes = CLASSES if not readings else ("noun", "verb") if word.endswith("s") else ("noun",)
        readings += [(base, pos) for pos in classes for base in self._bases(word, pos)]
        if not readings:
            return word, "X"
        lemma, pos = max(readings, key=self.frequency.__getitem__)
        return lemma, pos.upper()


def write_glosses(wordnet: WordNet, path: Path) -> None:
    """Write each gloss as a document of one sentence."""
    with path.open("w", encoding="utf-8") as out:
        for gloss in wordnet.glosses():
            out.write("<doc>\n<s>\n")
            for word in tokenise(gloss.lower()):
                lemma, tag = wordnet.analyse(word)
                out.write(escape(f"{word}\t{tag}\t{lemma}\n"))
            out.write("</s>\n</doc>\n")


def build(dictionary: Path, folder: Path) -> None:
    wordnet = WordNet(dictionary)
    with tempfile.TemporaryDirectory() as scratch:
        corpus, gold = Path(scratch, "glosses.vert"), Path(scratch, "entries.tsv")
        write_glosses(wordnet, corpus)
        entries = [("w1", "w2"), *sorted(wordnet.two_word_entries())]
        gold.write_text("".join("\t".join(entry) + "\n" for entry in entries), encoding="utf-8")
        extraction = extract_corpus(corpus, OPTIONS, gold)
    write_tsv(extraction.candidates.drop(columns="relation"), folder / TABLE)
    write_contexts(extraction.contexts, folder / CONTEXTS)
    print("\n".join(extraction.summary.lines()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled example from WordNet 3.0.")
    parser.add_argument("dictionary", type=Path, help="the folder with data.noun, such as /usr/share/wordnet")
    parser.add_argument("--check", action="store_true", help="compare with the bundled files; change nothing")
    arguments = parser.parse_args()
    if not (arguments.dictionary / "data.noun").is_file():
        parser.error(f"{arguments.dictionary} holds no data.noun. On Debian, install wordnet-base.")
    bundled = Path(__file__).parent
    if not arguments.check:
        build(arguments.dictionary, bundled)
        return
    with tempfile.TemporaryDirectory() as scratch:
        build(arguments.dictionary, Path(scratch))
        for name in (TABLE, CONTEXTS):
            if Path(scratch, name).read_bytes() != (bundled / name).read_bytes():
                sys.exit(f"{name} differs from the rebuilt file.")
    print("Both files match, byte for byte.")


if __name__ == "__main__":
    main()
