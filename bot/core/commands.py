"""A command is what a player asks for, whether typed, tapped or filled in."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import PlainSerializer, PlainValidator, ValidationError
from pydantic_core import ErrorDetails, to_jsonable_python

from bot.core.records import Json, Tagged
from bot.core.refusals import Malformed
from bot.core.text import code

if TYPE_CHECKING:
    from bot.core.offers import Note
    from bot.core.play import Play
    from bot.core.table import Table

_FAULTS = {
    "greater_than_equal": "must be at least {ge}",
    "greater_than": "must be more than {gt}",
    "less_than_equal": "must be at most {le}",
    "string_too_long": "must be at most {max_length} characters",
    "string_too_short": "cannot be empty",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "is far too large",
    "int_from_float": "must be a whole number",
    "float_parsing": "must be a number",
    "bool_parsing": "must be yes or no",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "missing": "is needed",
    "value_error": "{error}",
}


class Command(Tagged):
    """Name its fields as the slash command names its options: a refusal quotes them."""

    registry: ClassVar[dict[str, Any]] = {}

    kind: ClassVar[str | None] = None  # the game it belongs to; None for any game
    opens: ClassVar[bool] = False  # starts a game if the channel has none
    looks: ClassVar[bool] = False  # only reads
    after_end: ClassVar[bool] = False  # also works on a finished game
    heavy: ClassVar[bool] = False  # decided in a thread, as reading a file must be

    def decide(self, play: "Play[Any]") -> "Note | None":
        """Record what happens and return anything that the caller alone should read, or raise a Refusal."""
        raise NotImplementedError

    @property
    def secret(self) -> bool:
        """Discord shows the options of a command that gets a public reply, so a secret one gets none."""
        return False

    def needs_history(self, table: "Table[Any]") -> bool:
        return False

    def gist(self) -> object:
        """Return what would be the same if a player who saw no reply typed this again."""
        return self.model_dump()

    @classmethod
    def parse(cls, values: Json) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise Malformed(" ".join(map(_explain, error.errors()[:3]))) from None

    @classmethod
    def partial(cls, **values: Any) -> Self:
        """Return a command that a form or a select will complete."""
        return cls.model_construct(**values)

    def given(self) -> Json:
        return {name: self.__dict__[name] for name in self.model_fields_set}

    def completed(self, values: Json) -> Self:
        return self.parse(self.given() | values)


def _explain(fault: ErrorDetails) -> str:
    cause = _FAULTS.get(fault["type"], "cannot be read").format(**fault.get("ctx", {})).rstrip(".")
    return f"{code(fault['loc'][0])} {cause}." if fault["loc"] else f"{cause}."


def _store(command: Command) -> Json:
    return {"type": command.tag, **to_jsonable_python(dict(sorted(command.given().items())))}


def _restore(value: Command | Json) -> Command:
    if isinstance(value, Command):
        return value
    if not isinstance(value, dict) or value.get("type") not in Command.registry:
        raise ValueError("unknown command")
    command: Command = Command.registry[value["type"]].partial(**value)
    return command


# Stored as given, and checked when it is run: call `completed` first.
StoredCommand = Annotated[Command, PlainValidator(_restore), PlainSerializer(_store)]
