"""Small corpora for tests: random ones, and their spelling in each format."""

import random
from typing import NamedTuple


class Token(NamedTuple):
    word: str
    tag: str = "NOUN"
    head: int | str = "_"
    relation: str = "_"
    mwe: str = "*"


def random_corpus(seed, documents=6, words="abcdefgh"):
    """Documents of sentences of tokens. Words change their tags, and every sentence is a tree."""
    rng = random.Random(seed)

    def sentence():
        size = rng.choice([1, 2, 2, 3, 5, 8])
        order = rng.sample(range(1, size + 1), size)
        head = {node: rng.choice(order[:i]) if i else 0 for i, node in enumerate(order)}
        return [
            Token(*word(), head[node], rng.choice(["amod", "obj", "nmod:poss"]) if head[node] else "root")
            for node in range(1, size + 1)
        ]

    def word():
        if rng.random() < 0.25:
            return rng.choice([("the", "DET"), ("of", "ADP"), (",", "PUNCT")])
        text = rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)])[0]
        return text, rng.choice(["NOUN", "NOUN", "VERB", "ADJ", "AUX"])

    return [[sentence() for _ in range(rng.randint(1, 7))] for _ in range(documents)]


def conllu(documents, cupt=False):
    lines = []
    for document in documents:
        lines.append("# newdoc")
        for sentence in document:
            for number, (word, tag, head, relation, mwe) in enumerate(sentence, 1):
                fields = [number, word, word, tag, "_", "_", head, relation, "_", "_", *[mwe] * cupt]
                lines.append("\t".join(map(str, fields)))
            lines.append("")
    return "\n".join(lines) + "\n"


def vertical(documents):
    lines = []
    for number, document in enumerate(documents):
        lines.append(f'<doc id="{number}">')
        for sentence in document:
            lines += ["<s>", *(f"{token.word}\t{token.tag}\t{token.word}" for token in sentence), "</s>"]
        lines.append("</doc>")
    return "\n".join(lines) + "\n"


def plain(documents):
    return "\n".join("".join(" ".join(t.word for t in s) + "\n" for s in document) for document in documents)


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def bigram_tokens(sentence, kind, span=4):
    """The positions of a sentence's bigrams, straight from the definitions."""
    if kind == "dependency":
        return [tuple(sorted((i, token.head - 1))) for i, token in enumerate(sentence) if token.head]
    reach = span if kind == "window" else 1
    return [(i, j) for i in range(len(sentence)) for j in range(len(sentence)) if 0 < j - i <= reach]
