"""A drawn picture, ready to attach to a message."""

from dataclasses import dataclass, field

ALT_LIMIT = 1024  # Discord refuses an attachment with a longer description.


@dataclass(frozen=True)
class Picture:
    """A PNG and the words that stand in for it. Alt text that is too long is cut to fit."""

    filename: str
    png: bytes = field(repr=False)
    alt: str

    def __post_init__(self) -> None:
        if len(self.alt) > ALT_LIMIT:
            object.__setattr__(self, "alt", self.alt[: ALT_LIMIT - 1] + "…")
