"""An offer's form as a modal."""

from dataclasses import replace

import discord

from bot.core.offers import Field, Offer
from bot.core.records import Json
from cogs.kit.buttons import label, select
from cogs.kit.markdown import clip

MAX_TEXT = 4000


def field_ids(offer: Offer) -> list[tuple[str, Field]]:
    """Name each input after its field; a repeated name gets its place too."""
    names = [field.name for field in offer.form]
    return [(f.name if names.index(f.name) == i else f"{f.name}.{i}", f) for i, f in enumerate(offer.form)]


def _input(custom_id: str, field: Field) -> Json:
    if field.kind == "pick":
        return select(custom_id, field, "Choose") | {"required": field.required}
    common = {"custom_id": custom_id, "required": field.required}
    if field.kind in ("file", "player"):
        return common | {
            "type": 19 if field.kind == "file" else 5,
            "min_values": int(field.required),
            "max_values": 1,
        }
    value = {"value": clip(field.value, MAX_TEXT)} if field.value else {}
    return common | {"type": 4, "style": 2 if field.kind == "text" else 1, "max_length": MAX_TEXT} | value


class Form(discord.ui.Modal):
    """Stopped at once: its answer comes back by id, like a button's, even after a restart."""

    def __init__(self, custom_id: str, offer: Offer) -> None:
        super().__init__(title=label(offer.label.rstrip("…"), 45), custom_id=custom_id, timeout=None)
        self._offer = offer
        self.stop()

    def to_components(self) -> list[Json]:
        return [
            {"type": 18, "label": label(field.label, 45), "component": _input(custom_id, field)}
            | ({"description": label(field.hint, 100)} if field.hint else {})
            for custom_id, field in field_ids(self._offer)
        ]


def again(offer: Offer, values: Json) -> Offer:
    """Return the same form with what was entered, so that a refusal loses nothing."""

    def refilled(field: Field) -> Field:
        value = values.get(field.name)
        if field.kind == "pick":
            chosen = value if isinstance(value, list) else [value]
            return replace(field, choices=tuple(replace(c, chosen=c.value in chosen) for c in field.choices))
        return replace(field, value=value if isinstance(value, str) else "")

    return replace(offer, label="Try again", tone="go", form=tuple(map(refilled, offer.form)))
