"""The `box` option: sections with their air, as `4, 3+cv7, 1+nav`."""

import re
import unicodedata
from collections.abc import Iterable

from bot.core.refusals import Malformed
from bot.core.text import one_line, quoted
from bot.naval.rules.base import BASE
from bot.naval.rules.sections import MAX_RANGE, Section

_EXAMPLE = "Write sections with their air, such as 3 or 4, 3+cv7, 1+nav."
_MAX_LENGTH = 200
_TOKEN = re.compile(
    r"(?P<cv>(?:cv[lp]?|carrier)s?"
    r"(?:[ (]*(?:range|rng|r)?[ :=-]*(?P<range>[0-9]+))?)"
    r"|(?P<nav>navs?)"
    r"|(?P<number>-?[0-9]+(?:\.[0-9]+)?)"
    r"|(?P<gap>[,;/&|]|and\b)"
    r"|(?:sections?|sec|box(?:es)?|with)(?![a-z])|[\s+():]|\.$"
    r"|(?P<other>[^\s,;+]+)"
)


def parse_box(text: str) -> tuple[Section, ...]:
    """Return the sections, highest first. One that is named twice keeps its best air."""
    typed = unicodedata.normalize("NFKC", one_line(text)).casefold()
    if len(typed) > _MAX_LENGTH:
        raise Malformed(f"That box is too long to read. {_EXAMPLE}")
    if bonus := re.search(r"[0-9] ?\+ ?[0-9]+", typed):
        # It could be two sections, or one with its bonus already worked out.
        raise Malformed(f"In {quoted(bonus[0])}, put a comma between sections, or name the air. {_EXAMPLE}")
    if unclear := re.search(r"cv [0-4] ?\+ ?[a-z]+", typed):
        raise Malformed(f"In {quoted(unclear[0])}, put a comma after cv, or no space. {_EXAMPLE}")
    sections: dict[int, Section] = {}
    current: int | None = None
    for token in _TOKEN.finditer(typed):
        if token["other"]:
            raise Malformed(f"{quoted(token[0])} is not a section, cv or nav. {_EXAMPLE}")
        if token["gap"]:
            current = None
        elif token["number"]:
            current = _section_number(token["number"])
            sections.setdefault(current, Section(number=current))
        elif token["cv"] or token["nav"]:
            if current is None:
                raise Malformed(f"{quoted(token[0])} needs its section in front of it. {_EXAMPLE}")
            sections[current] = _with_air(sections[current], token)
    if not sections:
        raise Malformed(f"That box names no section. {_EXAMPLE}")
    return tuple(sections[number] for number in sorted(sections, reverse=True))


def _section_number(typed: str) -> int:
    if not typed.isdecimal() or int(typed) > BASE.highest_section:
        raise Malformed(f"There is no section {quoted(typed)}, only 0 to {BASE.highest_section}. {_EXAMPLE}")
    return int(typed)


def _with_air(section: Section, token: re.Match[str]) -> Section:
    if token["nav"]:
        return section.but(nav=True)
    plane_range = int(token["range"] or 0)
    if token["range"] and not 1 <= plane_range <= MAX_RANGE:
        raise Malformed(f"In {quoted(token[0])}, the plane's range must be 1 to {MAX_RANGE}. {_EXAMPLE}")
    return section.but(cv=True, plane_range=max(plane_range, section.plane_range))


def show_box(sections: Iterable[Section]) -> str:
    """Return sections as `parse_box` reads them."""
    return ", ".join(map(_shown, sections))


def _shown(section: Section) -> str:
    carrier = f"+cv{section.plane_range or ''}" if section.cv else ""
    return f"{section.number}{carrier}{'+nav' if section.nav else ''}"
