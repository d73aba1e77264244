"""Offers as rows of buttons and selects. An id names a prompt and a key, and holds no state."""

import logging
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from bot.core.offers import Field, Offer
from bot.core.records import Json
from bot.core.table import Table
from bot.core.text import plain
from cogs.kit.markdown import clip

log = logging.getLogger(__name__)

MAX_CHOICES = 25
MAX_ROWS = 5
PER_ROW = 5
_STYLES = {"go": 1, "plain": 2, "danger": 4}
_ID = "([0-7]?[0-9a-f]{1,15})"
_CARD = re.compile(f"pk:{_ID}:([0-9]{{1,6}}):{_ID}:(.+)", re.DOTALL)
_NOTE = re.compile(f"pn:{_ID}:(.+)", re.DOTALL)


class CardButton(NamedTuple):
    game: int
    topic: int
    prompt: int
    key: str


class NoteButton(NamedTuple):
    note: int
    key: str


def read_id(custom_id: str) -> CardButton | NoteButton | None:
    if found := _CARD.fullmatch(custom_id):
        return CardButton(int(found[1], 16), int(found[2]), int(found[3], 16), found[4])
    if found := _NOTE.fullmatch(custom_id):
        return NoteButton(int(found[1], 16), found[2])
    return None


def on_card(table: Table[Any], topic: str, offers: Iterable[Offer]) -> list[tuple[str, Offer]]:
    prefix = f"pk:{table.id:x}:{list(table.prompts).index(topic)}:{table.prompts[topic]:x}:"
    return [(prefix + offer.key, offer) for offer in offers]


def on_note(note: int, offers: Iterable[Offer]) -> list[tuple[str, Offer]]:
    return [(f"pn:{note:x}:{offer.key}", offer) for offer in offers]


def label(text: str, most: int) -> str:
    return clip(plain(text).strip(), most) or "…"


def select(custom_id: str, field: Field, placeholder: str) -> Json:
    choices = field.choices[:MAX_CHOICES]
    return {
        "type": 3,
        "custom_id": custom_id,
        "placeholder": label(placeholder, 150),
        "min_values": int(field.required),
        "max_values": min(field.most, len(choices)),
        "options": [
            {"label": label(choice.label, 100), "value": choice.value, "default": choice.chosen}
            | ({"description": label(choice.hint, 100)} if choice.hint else {})
            for choice in choices
        ],
    }


def rows_of(offers: Iterable[tuple[str, Offer]]) -> list[Json]:
    """Lay offers out in order: a row for each select, and five buttons to a row."""
    rows: list[list[Json]] = []
    for custom_id, offer in offers:
        if offer.pick:
            rows.append([select(custom_id, offer.pick, offer.label)])
            continue
        if not rows or rows[-1][0]["type"] == 3 or len(rows[-1]) == PER_ROW:
            rows.append([])
        style = _STYLES[offer.tone]
        rows[-1].append({"type": 2, "style": style, "label": label(offer.label, 80), "custom_id": custom_id})
    if len(rows) > MAX_ROWS:
        log.error("A message had %d rows of buttons, and lost the last", len(rows))
    return [{"type": 1, "components": row} for row in rows[:MAX_ROWS]]
