"""What a picture of the table shows, as one viewer knows it."""

from dataclasses import dataclass
from enum import Enum

from cogs.kit.canvas import Point


class Look(Enum):
    HIDDEN = "hidden"
    CONCEALED = "hidden, concealed"
    REVEALED = "revealed"
    FAKE = "fake, removed"
    DESTROYED = "destroyed"


@dataclass(frozen=True)
class MarkerView:
    """A marker as one viewer knows it. Any name given is shown, so a secret one must be None."""

    number: int
    look: Look = Look.HIDDEN
    name: str | None = None
    at: Point | None = None
    just_revealed: bool = False


@dataclass(frozen=True)
class TableView:
    """Every distance is in inches: `centimetres` changes only the labels.

    A point is (x, y): across from the left corner of the attacker's edge, then toward the defender.
    """

    markers: tuple[MarkerView, ...] = ()
    objectives: tuple[Point, ...] = ()
    title: str = "Cordon & Search"
    subtitle: str = ""
    private: bool = False
    centimetres: bool = False
    width: float = 48
    length: float = 72
    attacker_depth: float = 16
    circle_radius: float = 6

    @property
    def rate(self) -> float:
        return 2.5 if self.centimetres else 1

    def distance(self, inches: float) -> str:
        return f"{round(inches * self.rate, 1):g}" + (" cm" if self.centimetres else '"')
