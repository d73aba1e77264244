"""The words by which a line is known for a fake, a unit, a heading or plain talk."""

import re


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d])(?:{words})(?![^\W\d])", re.I)


_FAKE = (
    "fakes?|dummy|dummies|decoys?|bluffs?|attrappen?|leurres?|factice|señuelo|fals[oa]|finto|atrapa"
    "|фальшивка|фальшивый|ложный|пустышка|обманка|фейк|ダミー|假|가짜"
)
_COUNTER = r"(?: (?:marker|counter|token|unit|platoon|one)s?)?"
FAKE = re.compile(rf"(?:an? )?(?:{_FAKE}){_COUNTER}(?: #?\d{{1,2}}| (?-i:[A-D]))?", re.I)
SAYS_FAKE = _any_word(_FAKE)
SAYS_COVER = _any_word("hidden|hiding|conc|in (?:the |an? )?(?:cover|woods?|forest|buildings?|ruins?)")
# These mean a fake only when the line says nothing else.
NOTHING = re.compile(rf"(?:blanks?|false|empty|nothing|none|nil|leer|falsch|vide|faux|пусто){_COUNTER}", re.I)

PLATOON_WORDS = "platoon|plt|pltn|battery|troop|section|patrol|zug|peloton|plotone|pluton|взвод|батарея"
PLATOON = _any_word(rf"{PLATOON_WORDS}|\w{{1,20}}(?:zug|batterie)|batterie|\w{{0,9}}小隊")
FORMATION = _any_word(
    r"company|coy|squadron|battalion|batalon|regiment|brigade|division|kampfgruppe|battle ?group"
    r"|\w{0,20}kompanie|\w{0,20}bataillon|compagnie|compagnia|рота|батальон"
)
HQ = _any_word(r"hq|h\.q|[cb]hq|headquarters|(?:company|battalion) command|cinc|2ic|stab|штаб")
RATING = re.compile(r"\W*(?:(?:confident|fearless|reluctant|veteran|trained|conscript)\W*){2}", re.I)
CARDS = re.compile(r"\W*command cards?\b", re.I)
AIR = _any_word("air (?:support|interception)")
_TROOPS = _any_word(
    r"platoons|batteries|(?:team|squad|rifle|gun|mortar|howitzer|tank|pioneer|engineer|scout|sniper|observer"
    r"|grenadier|carrier|panzer|tiger|panther|sherman|stug|marder|stuart|churchill|cromwell|bazooka|pak|flak"
    r"|[hls]?mg|nebelwerfer|commando|ranger)s?|infantry|artillery|recon|recce|riflemen|pz|pdr|t-?34|\d ?[cm]m"
)
COUNT = re.compile(r"(?<![\w.])(?:\d{1,2} ?[x×]|[x×] ?\d{1,2})(?!\w)", re.I)
TITLE = _any_word(
    r"markers|sheet|list|army|forces?|roster|order of battle|oob|cordon|defenders?|versus|vs|game|mission"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:early|mid|late)[- ]war|19[34]\d|20\d\d"
)
SECTION = re.compile(
    r"(?:(?:combat|weapons?|support|divisional|regimental|brigade|corps|allied|formation|compulsory|core"
    r"|optional|real|my) ){0,2}(?:platoons|units?|support|formations?|companies|weapons|markers|names?)\W*",
    re.I,
)
TOTAL = re.compile(
    r"\W{0,4}(?:(?:(?:grand|sub) ?-?)?totals?\b|(?:sum|points|platoons|units|unit count|platoon count)\W+\d"
    r"|(?:company|army|force|formation|list) (?:points|total|cost|value)\W+\d"
    r"|[\d,.]{1,6} ?(?:pts?|points)\b|\d{1,3} (?:platoons|units|markers)(?:$| ?[,(+]| and\b))",
    re.I,
)
_TALK = re.compile(
    r"^\W{0,3}(?:hi|hey|hello|hiya|yo|hallo|hola|bonjour|привет|thanks?|thx|cheers|ok|okay|yes|no$|help|sorry"
    r"|good (?:luck|morning|evening|game)|how|what|where|why|who|when|can|here(?:['’]?s| is| are)|sent from"
    r"|lol|test(?:ing)?$)\b|^[/!][a-z]|^https?:|\?$"
    r"|^(?:my|our|we|it|that|this)\b.*\b(?:is|are|was)\b"
    r"|\b(?:you|please|i['’]m|i['’]ll|i (?:am|have|want|need|will|don))\b",
    re.I,
)


def is_talk(text: str) -> bool:
    return bool(_TALK.search(text))


def is_unit(text: str) -> bool:
    """Return whether a line plainly names troops. A line that does not may still be some."""
    if is_talk(text) or TOTAL.match(text) or SECTION.fullmatch(text):
        return False
    return bool(PLATOON.search(text) or _TROOPS.search(text) or COUNT.search(text))


def is_hq(text: str) -> bool:
    """Return whether the unit itself is an HQ, and not a platoon that lists its HQ section."""
    name = re.split(r"[:,(\[]| [-–—] | with ", text, maxsplit=1)[0]
    return bool(HQ.search(name)) and not PLATOON.search(re.sub(r"(?i)hq section", "", name))
