"""A campaign as it stands: its settings, its calendar and its zones."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel

from bot.core.names import key
from bot.core.records import Record
from bot.naval.attempt import Attempt, Flip, Round, Working
from bot.naval.rules import Settings, Side, enemy_of
from bot.naval.scene import Fact, Figure, Scene


def topic_of(zone: str) -> str:
    return f"zone {key(zone)}"


class Declaration(Record):
    """A search that waits for its answer (N2)."""

    round: Round
    flip: Flip
    ordered: bool = False  # a standing order has taken it up


class Latest(Record):
    """A zone's latest roll, with all that a correction needs."""

    before: Scene
    attempt: Attempt
    working: Working
    over: bool = False  # nothing more can be played from it
    called: bool = False  # the second side has asked for another round
    since: Literal["impulse", "turn"] | None = None  # the most that has ended since; clearing is a turn

    @property
    def awaits_mover(self) -> bool:
        caught = self.working.interception
        return bool(not self.over and caught and caught.roll.found is not False and not self.working.result)

    @property
    def awaits_pick(self) -> bool:
        return bool(not self.over and self.working.result and self.working.result.awaits_pick)

    @property
    def may_go_on(self) -> bool:
        result = self.working.result
        fought = result and result.outcome != "neither" and not result.awaits_pick
        return bool(fought and not (self.over or self.since))


class Zone(Record):
    name: str
    scene: Scene = Scene()
    said: dict[str, tuple[Side, ...]] = {}  # who has given each figure since the last roll
    # For standing orders: the figures that a side gave of its own force or the weather, and those of them
    # that its enemy has changed since, with the side that has yet to see that.
    owned: dict[str, Side] = {}
    overruled: dict[str, Side] = {}
    declared: Declaration | None = None
    latest: Latest | None = None

    @property
    def topic(self) -> str:
        return topic_of(self.name)

    @property
    def awaits_convoys(self) -> bool:
        """Return whether only the convoy question keeps a standing order from rolling."""
        return bool(self.declared and self.declared.ordered and not self.scene.convoys_settled)

    def stating(self, figures: Iterable[Figure], by: Side) -> Self:
        figures = tuple(figures)
        if not figures:
            return self
        said, owned, overruled = dict(self.said), dict(self.owned), dict(self.overruled)
        for figure in figures:
            subject, repeated = figure.subject, self.scene.known(figure.side, figure.fact) == figure.value
            said[subject] = tuple(sorted({by, *(self._vouching(figure) if repeated else ())}))
            if owned.get(subject, by) != by and not repeated:
                overruled[subject] = enemy_of(by)
            elif overruled.get(subject) == by:
                del overruled[subject]
            if figure.side == by or not (figure.side or repeated):
                owned[subject] = by
        return self.but(scene=self.scene.stating(figures), said=said, owned=owned, overruled=overruled)

    def lapsing(self, facts: Iterable[Fact]) -> Self:
        """Return the zone with nobody's word given for those facts."""
        ends = tuple(facts)
        owned, overruled = (
            {subject: side for subject, side in words.items() if not subject.endswith(ends)}
            for words in (self.owned, self.overruled)
        )
        return self.but(said={}, owned=owned, overruled=overruled)

    def disputes(self, figures: Iterable[Figure], by: Side) -> list[Figure]:
        """Return the figures that overrule the other side's word."""
        return [f for f in figures if f.was is not None and enemy_of(by) in self._vouching(f)]

    def _vouching(self, figure: Figure) -> tuple[Side, ...]:
        # A figure that the zone merely remembers is the word of the side that it describes.
        return self.said.get(figure.subject, (figure.side,) if figure.side else ())


class Campaign(BaseModel):
    settings: Settings = Settings()
    turn: int = 1
    impulse: int = 1
    zones: dict[str, Zone] = {}  # by topic
    last_rolled: str | None = None  # a zone's name

    def zone(self, name: str) -> Zone:
        return self.zones.get(topic_of(name)) or Zone(name=name)
