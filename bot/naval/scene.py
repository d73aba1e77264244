"""What is known of a sea zone: its weather, and each side's force there."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, Self

from bot.core.records import Record
from bot.naval.fleet import Fleet, facts_of, with_convoys
from bot.naval.rules import SIDES, Facts, Section, Side, Weather, parse_box, show_box

Fact = Literal[
    "weather", "box", "convoys", "face_down", "escorts", "subs_held", "surprised", "others_in_zero"
]
Value = bool | int | str
# What named units settle by themselves.
DERIVED: tuple[Fact, ...] = ("box", "face_down", "escorts", "others_in_zero")
FOR_AN_IMPULSE: tuple[Fact, ...] = ("surprised", "subs_held")


class Figure(Record):
    """One fact as a player gave it."""

    side: Side | None = None  # whose it is; the weather is nobody's
    fact: Fact
    value: Value
    was: Value | None = None  # what it overrules

    @property
    def subject(self) -> str:
        return f"{self.side} {self.fact}" if self.side else self.fact


@lru_cache(maxsize=1024)
def sections_in(box: str) -> tuple[Section, ...]:
    return parse_box(box) if box else ()


class Force(Record):
    """One side in one zone. None is a fact that nobody has given."""

    box: str | None = None  # empty if it holds no section
    convoys: int | None = None
    confirmed: bool = False  # the convoy figure is this turn's, and no combat has been fought since
    face_down: int | None = None
    escorts: int | None = None
    subs_held: bool | None = None
    surprised: bool | None = None
    others_in_zero: bool | None = None
    fleet: Fleet = ()

    def with_fleet(self, fleet: Fleet) -> Self:
        counts = dict.fromkeys(DERIVED) | {"box": None if fleet else ""}
        return self.but(**counts, fleet=fleet, convoys=sum(unit.convoys for unit in fleet))

    def stating(self, figure: Figure) -> Self:
        if figure.fact != "convoys":
            return self.but(**{figure.fact: figure.value})
        force = self
        if self.fleet and figure.value != self.convoys:
            fleet = with_convoys(self.fleet, int(figure.value))
            force = self.but(fleet=fleet) if fleet else self.with_fleet(fleet)
        return force.but(convoys=figure.value, confirmed=True)

    def facts(self, weather: Weather, units: Iterable[str] = (), *, starting: bool = False) -> Facts:
        surprised = bool(self.surprised)
        if not self.fleet:
            return Facts(
                sections=None if self.box is None else sections_in(self.box),
                convoys=self.convoys or 0,
                face_down=self.face_down or 0,
                escorts=self.escorts or 0,
                surprised=surprised,
                others_in_zero=self.others_in_zero,
                eligible=0 if self.box == "" else None,
            )
        held = bool(self.subs_held)
        facts = facts_of(
            self.fleet, weather, tuple(units), subs_held=held, starting=starting, surprised=surprised
        )
        # A correction, or a box for units with no section, stands beside the fleet until a unit is changed.
        if self.box is not None:
            facts = facts.but(sections=sections_in(self.box))
            if facts.sections and not facts.sections[0].number:
                turned = facts.flips + facts.transport_turned
                facts = facts.but(turned_in_zero=turned, eligible_outside_zero=0)
        if self.face_down is not None:
            facts = facts.but(face_down=self.face_down)
        return facts

    def derives(self, fact: Fact) -> bool:
        """Return whether the named units settle that fact."""
        derived = self.fleet and fact in DERIVED and getattr(self, fact) is None
        return bool(derived and self.known(fact) is not None)

    def known(self, fact: Fact) -> Value | None:
        if fact == "convoys":
            return self.convoys if self.confirmed else None
        if self.fleet and fact in DERIVED:
            facts = self.facts(Weather.FINE)
            box = None if facts.sections is None else show_box(facts.sections)
            return box if fact == "box" else getattr(facts, fact)
        value: Value | None = getattr(self, fact)
        return value


class Scene(Record):
    given_weather: Weather | None = None
    axis: Force = Force()
    allies: Force = Force()
    convoys_given: bool = False  # by anybody, for either side, since they were last in doubt

    @property
    def weather(self) -> Weather:
        return self.given_weather or Weather.FINE

    @property
    def convoys_settled(self) -> bool:
        return self.convoys_given or (self.axis.confirmed and self.allies.confirmed)

    def of(self, side: Side) -> Force:
        return self.axis if side == "axis" else self.allies

    def known(self, side: Side | None, fact: Fact) -> Value | None:
        if side:
            return self.of(side).known(fact)
        return self.given_weather.value if self.given_weather else None

    def stating(self, figures: Iterable[Figure]) -> Self:
        scene = self
        for figure in figures:
            if figure.side is None:
                scene = scene.but(given_weather=Weather(str(figure.value)))
            else:
                given = scene.convoys_given or figure.fact == "convoys"
                scene = scene.but(**{figure.side: scene.of(figure.side).stating(figure)}, convoys_given=given)
        return scene

    def doubting_convoys(self) -> Self:
        """Return the scene after a round of combat, which may have sunk convoys (N18)."""
        forces = {side: self.of(side).but(confirmed=False) for side in SIDES if self.of(side).convoys}
        return self.but(**forces, convoys_given=False) if forces else self

    def assumed(self) -> tuple[Figure, ...]:
        """Return the weather and convoys that a roll would use although nobody vouches for them."""
        weather = [] if self.given_weather else [Figure(fact="weather", value=self.weather.value)]
        unsure = (side for side in SIDES if not self.of(side).confirmed)
        return (*weather, *(Figure(side=s, fact="convoys", value=self.of(s).convoys or 0) for s in unsure))
