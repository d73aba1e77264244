"""Bytes as text, whichever program and language saved them."""

import codecs
import re

from bot.reading.formats import not_text

# UTF-32 first, since its little-endian mark begins with UTF-16's.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
# Likeliest first: the earlier wins a tie.
_LATIN = ["cp1252", "cp1250", "mac_roman", "cp850"]
_OTHER_SCRIPTS = [
    *("cp1251", "cp1253", "cp1255", "cp1256", "koi8_r", "cp866"),
    *("cp932", "gb18030", "cp949", "big5", "euc_jp", "cp874"),
]
_SAMPLE = 20_000
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_WORD_OF_HIGH_BYTES = re.compile(rb"[\x80-\xff]{3,}|(?:[\x81-\x9f][\x40-\xfc]){3,}")
_PUNCTUATION = "\xa0–—’´×·°ºª"


def decode(content: bytes, filename: str = "") -> str:
    """Return the text in a file, or raise Malformed if it holds none."""
    wide = next((name for mark, name in _MARKS if content.startswith(mark)), None) or _unmarked(content)
    text = content.decode(wide, "replace") if wide else _narrow(content.removeprefix(codecs.BOM_UTF8))
    text = text.rstrip("\x00")
    if len(_CONTROLS.findall(text)) > max(1, len(text) // 50):
        raise not_text(filename)
    return text


def _unmarked(content: bytes) -> str | None:
    """Recognise UTF-16 by its zero bytes: in any script, digits and line ends put them on one side."""
    sample = content[:_SAMPLE].rstrip(b"\x00")
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(2, len(sample) // 20) or min(even, odd) * 3 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _narrow(content: bytes) -> str:
    text = content.decode("utf-8", "surrogateescape")
    strays = len(re.findall("[\udc80-\udcff]", text))
    if strays * 2 <= len(text) - len(text.encode("ascii", "ignore")) - strays:
        # UTF-8, perhaps with a few letters pasted in from a Windows file.
        return text.translate({0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)})
    return content.decode(_code_page(content[:_SAMPLE]), "replace")


def _code_page(sample: bytes) -> str:
    high = sum(byte >= 0x80 for byte in sample)
    if sum(map(len, _WORD_OF_HIGH_BYTES.findall(sample))) * 2 > high:
        return _other_script(sample)
    # A detector has nothing to go on in a short list with one umlaut, so judge the spelling instead.
    return min(_LATIN, key=lambda name: _oddities(sample.decode(name, "replace")))


def _other_script(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    # Unit names in Latin letters would drown the few words that tell the scripts apart.
    words = b" ".join(word for word in re.split(rb"[\x00-\x3f]+", sample) if not word.isascii())
    matches = from_bytes(words, cp_isolation=_OTHER_SCRIPTS, preemptive_behaviour=False)
    best = matches.best()
    if best is None:
        return min(["cp1251", *_LATIN], key=lambda name: _oddities(sample.decode(name, "replace")))
    return best.encoding


def _oddities(text: str) -> int:
    """Count what a wrong code page leaves behind: symbols and capitals in the middle of words."""
    count = 0
    for before, letter, after in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        if letter.isascii() or letter in _PUNCTUATION:
            continue
        if letter == "\ufffd":
            count += 2
        elif letter in "“”„‘«»•…":
            count += before.isalpha() and after.isalpha()
        elif not letter.isalpha():
            count += before.isalpha() or after.isalpha()
        elif letter.isupper():
            count += before.islower() or (before.isalpha() and after.islower())
    return count
