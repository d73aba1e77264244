"""What follows a search, and the other ways to meet: the pick, interception and port attack."""

from typing import Annotated, ClassVar

from pydantic import Field as Limits

from bot.core.names import key
from bot.core.refusals import Illegal, Malformed
from bot.naval.attempt import Attempt, Round
from bot.naval.events import Stopped
from bot.naval.flipping import Flipping
from bot.naval.results import FoughtThrough, Intercepted, Picked, PortAttacked, purpose_at
from bot.naval.rules import BASE, CONVOYS, SIDES, Part, Side
from bot.naval.scene import sections_in
from bot.naval.search import require_flip, roll_in
from bot.naval.state import Latest, Zone
from bot.naval.stating import Box, Stating, figures_in, read_box, settle
from bot.naval.words import flipped
from bot.naval.zones import Naval, NavalCommand, Place, ZoneCommand, acting, record


class Pick(ZoneCommand, tag="naval.pick"):
    """The sole finder's choice of enemy sections (N15, N16)."""

    parts: Annotated[list[Annotated[str, Limits(pattern="^([0-9]|convoys)$")]], Limits(max_length=10)]

    def decide(self, play: Naval) -> None:
        zone = self.find_zone(play.state)
        latest = zone.latest
        if zone.declared or not (latest and latest.awaits_pick and latest.working.result):
            raise Illegal(f"Nothing is left to pick in {zone.name}. /zone show says where it stands.")
        side = acting(play, latest.working.result.sole_finder)
        if not self.parts:
            raise Malformed("Pick at least one of the enemy's sections.")
        picked: list[Part] = [CONVOYS if part == CONVOYS else int(part) for part in self.parts]
        attempt = latest.attempt.but(picked=tuple(picked))
        play.record(Picked(zone=zone.name, by=side, attempt=attempt, working=attempt.work(latest.before)))


class Intercept(Flipping, tag="naval.intercept"):
    opens: ClassVar[bool] = True

    def decide(self, play: Naval) -> None:
        zone, settings = self.find_zone(play.state, play.side), play.state.settings
        side = acting(play, self.side)
        if zone.declared:
            raise Illegal(f"A search in {zone.name} waits for its answer. Answer or withdraw it first.")
        round_, figures = Round(kind="interception", first=side), self.figures(zone.scene, side)
        described = zone.stating(figures, side)
        flip = require_flip(self, play, described, round_, side)
        if settings.interception_counts_enemy:
            self.require_convoys(zone, described.scene, side)
        settle(play, zone, side, figures, f", and then intercept, flipping {flipped(flip)}")
        dice = {side: roll_in(play, zone, side)}
        attempt = Attempt(round=round_, settings=settings, flips={side: flip}, dice=dice)
        working = attempt.work(described.scene)
        record(play, Intercepted(zone=zone.name, by=side, figures=figures, attempt=attempt, working=working))


def _intercepted(play: Naval, zone: Zone) -> tuple[Latest, Side]:
    if zone.declared or not (zone.latest and zone.latest.awaits_mover):
        raise Illegal(f"No intercepted force is waiting in {zone.name}. /zone show says where it stands.")
    return zone.latest, acting(play, zone.latest.attempt.round.second)


class Stop(ZoneCommand, tag="naval.stop"):
    def decide(self, play: Naval) -> None:
        zone = self.find_zone(play.state)
        _, side = _intercepted(play, zone)
        play.record(Stopped(zone=zone.name, side=side))


class FightThrough(Stating, ZoneCommand, tag="naval.fight_through"):
    section: Box

    def gist(self) -> object:
        return key(self.zone), self.section

    def decide(self, play: Naval) -> None:
        zone = self.find_zone(play.state)
        latest, side = _intercepted(play, zone)
        through = read_box(self.section)
        if not through or len(sections_in(through)) != 1:
            raise Malformed("A force fights through from one section. Name it, such as 2 or 3+cv5.")
        before, figures = latest.before, self.figures(zone.scene, side)
        now = zone.scene.stating(figures)
        self.require_convoys(zone, now, side)
        settle(play, zone, side, figures, f", and then fight through from section {through}")
        # The interceptor's roll stands, so of all that was said since, only convoys it did not use come in.
        late = [s for s in SIDES if s != side or not latest.attempt.settings.interception_counts_enemy]
        figures = figures_in(before, ((s, "convoys", now.known(s, "convoys")) for s in late))
        old = latest.attempt
        attempt = old.but(
            round=old.round.but(through=through),
            dice=old.dice | {side: roll_in(play, zone, side)},
        )
        working = attempt.work(before.stating(figures))
        play.record(FoughtThrough(zone=zone.name, by=side, figures=figures, attempt=attempt, working=working))


class PortAttack(NavalCommand, tag="naval.port_attack"):
    opens: ClassVar[bool] = True
    port: Place
    side: Side | None = None

    def gist(self) -> object:
        return key(self.port)

    def decide(self, play: Naval) -> None:
        attacker = acting(play, self.side)
        dice = {side: play.roll(purpose_at(self.port), BASE.die_faces, side=side)[0] for side in SIDES}
        play.record(PortAttacked(port=self.port, side=attacker, dice=dice))
