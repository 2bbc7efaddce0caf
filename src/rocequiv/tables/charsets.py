"""Telling which encoding a file is in."""

import codecs
import math
import re
from collections import Counter

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)

# Each language's letters beyond ASCII, the commonest first. Word lists are too short, and too unlike
# prose, for a general detector to tell the Latin code pages apart.
_WESTERN = ("üäöß", "éèàêçôîùûâïëœ", "óíáéñúü", "ãçéáíóõêúâôà", "àèùòéì", "åøæé", "äöåé", "áðíþóúöæéý")
_CENTRAL = ("íáěéřžýčšůúňťďó", "áíýčžšéúľťňôäóďĺŕ", "łęążóśćńź", "éáöóőíüúű", "čšžćđ", "ăîşţâ")
_LATIN_PAGES = {
    "windows-1252": _WESTERN,
    "windows-1250": _CENTRAL,
    "iso-8859-2": _CENTRAL,
    "windows-1254": ("ıüşçğöâ",),
    "windows-1257": ("šėųįąžūčę", "āēīšūņļžķģč"),
    "mac-roman": _WESTERN,
    "cp852": _CENTRAL,
    "cp850": _WESTERN,
}
_OTHER_PAGES = ["cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp932", "euc_jp", "gb18030"]
_OTHER_PAGES += ["big5", "cp949", "cp874"]
_SIGNS = "\u00a0„“”‘’‚–—…«»€£§°±×µ²"
_ASCII = bytes(range(128))


def marked_encoding(start: bytes) -> str | None:
    """The Unicode encoding that a byte-order mark, or UTF-16's pattern of zero bytes, gives away."""
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    sample = start[:4096]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 1) and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def is_utf8(sample: bytes) -> bool:
    """Whether the sample is UTF-8, possibly damaged in a few places, rather than in a code page."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    broken = text.count("\ufffd")
    return not broken or len(text) - len(text.encode("ascii", "ignore")) >= 2 * broken


def guess_code_page(sample: bytes) -> str:
    """The legacy encoding under which the sample looks most like one language."""
    # A no-break space between thousands says nothing of the language, and is a letter in some pages.
    high = Counter(re.sub(rb"(?<=\d)[\x80-\xff](?=\d)", b"", sample).translate(None, _ASCII))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample)))
    if in_runs > high.total() / 2 and (name := _guess_other_script(sample)):
        return name
    fits = {
        page: max(_fit(high, page, letters) for letters in languages) - 0.7 * rank
        for rank, (page, languages) in enumerate(_LATIN_PAGES.items())
    }
    return max(fits, key=fits.__getitem__)


def _fit(high: Counter[int], page: str, letters: str) -> float:
    """The log likelihood of the bytes, with a language's letters falling off by rank."""
    total = 0.0
    for byte, count in high.items():
        character = bytes([byte]).decode(page, "replace")
        rank = letters.find(character.lower())
        if rank >= 0:
            total += count * (-math.log(rank + 4) - character.isupper())
        elif character in _SIGNS:
            total -= 5 * count
        else:
            total -= count * (7 if character.isalpha() else 1000 if character == "\ufffd" else 12)
    return total


def _guess_other_script(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    words = b" ".join(re.findall(rb"[\x80-\xff][\x40-\xff]*", sample)[:5000])
    best = from_bytes(words, cp_isolation=_OTHER_PAGES).best()
    return best.encoding if best else None
