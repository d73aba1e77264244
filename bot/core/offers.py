"""What a player may do next, said without any word of Discord."""

from dataclasses import dataclass
from typing import Literal

from bot.core.commands import StoredCommand
from bot.core.refusals import Refusal


@dataclass(frozen=True, slots=True)
class Choice:
    value: str
    label: str
    hint: str = ""
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Field:
    """Fills the command's field of the same name. One left empty is not passed at all.

    A pick gives a string, or a list if `most` is over 1; a file gives an Upload, and a player a Player.
    Picks that share a name are joined, which is how more than 25 choices fit.
    """

    name: str
    label: str
    kind: Literal["line", "text", "pick", "file", "player"] = "line"
    required: bool = False
    hint: str = ""
    value: str = ""
    choices: tuple[Choice, ...] = ()
    most: int = 1


@dataclass(frozen=True, slots=True)
class Offer:
    """A button, a button that opens a form of up to five fields, or (with `pick`) a select."""

    key: str  # unique on its card, and at most 40 characters
    label: str
    command: StoredCommand
    side: str | None = None  # only this side may take it, and the command is run for it
    tone: Literal["plain", "go", "danger"] = "plain"
    form: tuple[Field, ...] = ()
    pick: Field | None = None
    steady: bool = False  # outlives its prompt for as long as the same key is offered
    game: int | None = None  # on a note, a game other than the note's own


@dataclass(frozen=True, slots=True)
class Prompt:
    """The end of a public card: who acts next, and exactly what is legal."""

    text: str = ""
    awaited: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()


@dataclass(frozen=True)
class Note:
    """A private reply. Its offers work once, for its reader alone.

    They go stale at the game's next move, or if `topic` is given when that topic moves, unless steady.
    """

    text: str
    offers: tuple[Offer, ...] = ()
    topic: str | None = None
    form_first: bool = False  # open the first offer's form at once, where Discord allows it


class Question(Refusal):
    """A refusal that offers the way forward."""

    def __init__(self, text: str, *offers: Offer, topic: str | None = None, form_first: bool = False) -> None:
        super().__init__(text)
        self.note = Note(text, offers, topic, form_first)
