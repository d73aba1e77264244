"""What concerns the whole campaign: seats, impulses, turns and settings."""

from typing import ClassVar

from bot.core.consent import require_consent
from bot.core.events import GameEvent
from bot.core.offers import Note, Offer, Question
from bot.core.records import Player
from bot.core.refusals import Illegal, Malformed
from bot.core.seats import seat, seated_side
from bot.core.table import Table
from bot.core.text import bold, lines, listed, small
from bot.naval.events import require
from bot.naval.fleet import end_impulse, new_turn
from bot.naval.rules import SETTING_NAMES, SIDES, Setting, Settings, Side, enemy_of
from bot.naval.scene import FOR_AN_IMPULSE, Force, Scene
from bot.naval.state import Campaign, Zone
from bot.naval.words import NAME, THE, names
from bot.naval.zones import Naval, NavalCommand, acting


class Started(GameEvent, tag="naval.started"):
    def apply(self, state: Campaign) -> None:
        """The seats are the table's."""


class TimePassed(GameEvent):
    closes_all: ClassVar[bool] = True
    turn: int

    def audit(self, table: Table[Campaign]) -> None:
        waiting = any(zone.declared for zone in table.state.zones.values())
        require(not waiting, "time moves on while a search waits for its answer.")


class ImpulseBegun(TimePassed, tag="naval.impulse_begun"):
    impulse: int
    ended: Side | None = None
    returned: tuple[str, ...] = ()  # Def. SB ships, now face down in section 0 (N11)

    def apply(self, state: Campaign) -> None:
        state.impulse = self.impulse
        state.zones = {topic: self._after(zone) for topic, zone in state.zones.items()}

    def _after(self, zone: Zone) -> Zone:
        forces = {}
        for side in SIDES:
            force = zone.scene.of(side).but(surprised=None, subs_held=None)
            returning = self.ended == enemy_of(side) and any(unit.def_sb for unit in force.fleet)
            forces[side] = force.with_fleet(end_impulse(force.fleet)) if returning else force
        latest = zone.latest and zone.latest.but(over=True, since=zone.latest.since or "impulse")
        zone = zone.lapsing(("weather", *FOR_AN_IMPULSE))
        return zone.but(scene=zone.scene.but(given_weather=None, **forces), latest=latest)


class TurnBegun(TimePassed, tag="naval.turn_begun"):
    def apply(self, state: Campaign) -> None:
        state.turn, state.impulse = self.turn, 1
        for topic, zone in state.zones.items():
            axis, allies = (
                Force(convoys=force.convoys, fleet=new_turn(force.fleet))
                for force in (zone.scene.axis, zone.scene.allies)
            )
            latest = zone.latest and zone.latest.but(over=True, since="turn")
            state.zones[topic] = Zone(name=zone.name, scene=Scene(axis=axis, allies=allies), latest=latest)


class RulesChanged(GameEvent, tag="naval.rules_changed"):
    closes_all: ClassVar[bool] = True
    changes: dict[Setting, bool]

    def apply(self, state: Campaign) -> None:
        state.settings = state.settings.model_copy(update=dict[str, bool](self.changes.items()))


def switched(changes: dict[Setting, bool]) -> str:
    return "; ".join(f"{SETTING_NAMES[name]} ({'on' if on else 'off'})" for name, on in changes.items())


class Start(NavalCommand, tag="naval.start"):
    opens: ClassVar[bool] = True
    side: Side | None = None
    opponent: Player | None = None
    practice: bool = False

    def decide(self, play: Naval) -> None:
        table = play.table
        if self.practice and self.opponent and self.opponent.id != play.actor.id:
            raise Malformed("A practice game has no opponent. Give one or the other.")
        opponent = play.actor if self.practice else self.opponent
        alone = opponent is not None and opponent.id == play.actor.id
        seated = bool(table.sides_of(play.actor.id))
        other = enemy_of(acting(play, self.side, likely="axis" if alone or seated else None))
        if opponent and opponent.id not in table.seats[other]:
            if table.seats[other] or (alone and other in table.ever_sat):
                raise Illegal(f"Somebody else has played {THE[other]} here. /game join asks for a seat.")
            if not alone and table.sides_of(opponent.id):
                raise Illegal(f"{opponent.name} is on your side. Name somebody else.")
            seat(play, opponent, other)
        elif seated:
            raise Illegal("This channel already has a naval game, and you are in it. /game status shows it.")
        play.record(Started())


def _check_none_open(play: Naval) -> None:
    seated_side(play)
    if waiting := [zone.name for zone in play.state.zones.values() if zone.declared]:
        raise Illegal(
            f"A search still waits for its answer in {names(waiting)}. Answer or withdraw it first."
        )


class NextImpulse(NavalCommand, tag="naval.next_impulse"):
    ended: Side | None = None

    def decide(self, play: Naval) -> None:
        _check_none_open(play)
        state = play.state
        marked = {
            side: [u.name for zone in state.zones.values() for u in zone.scene.of(side).fleet if u.def_sb]
            for side in SIDES
        }
        if self.ended is None and any(marked.values()):
            offers = (Offer(side, NAME[side], self.but(ended=side)) for side in SIDES)
            raise Question(
                "Whose impulse has ended? The other side's Def. SB ships go to section 0.", *offers
            )
        returned = tuple(marked[enemy_of(self.ended)]) if self.ended else ()
        play.record(
            ImpulseBegun(turn=state.turn, impulse=state.impulse + 1, ended=self.ended, returned=returned)
        )


class NextTurn(NavalCommand, tag="naval.next_turn"):
    def decide(self, play: Naval) -> None:
        _check_none_open(play)
        play.record(TurnBegun(turn=play.state.turn + 1))


class SetRules(NavalCommand, tag="naval.set_rules"):
    option_27: bool | None = None
    escort_rule: bool | None = None
    surprise_from_modified: bool | None = None
    earlier_flips_count: bool | None = None
    interception_counts_enemy: bool | None = None

    def decide(self, play: Naval) -> Note | None:
        now, given = play.state.settings, self.given()
        if not given:
            return rules_page(now)
        seated_side(play)
        changes = {name: given[name] for name in SETTING_NAMES if given.get(name) is (not getattr(now, name))}
        if not changes:
            raise Illegal(f"The game already has {listed(given)} that way. /naval rules lists the settings.")
        require_consent(play, f"change the settings: {switched(changes)}")
        play.record(RulesChanged(changes=changes))
        return None


def rules_page(settings: Settings) -> Note:
    now = {name: bool(getattr(settings, name)) for name in SETTING_NAMES}
    text = lines(
        bold("Settings"),
        *(f"• {'On' if on else 'Off'}: {SETTING_NAMES[name]}" for name, on in now.items()),
        small("A change needs both sides. /help topic:settings explains each."),
    )
    offers = (
        Offer(name, f"Turn {'off' if on else 'on'}: {SETTING_NAMES[name]}", SetRules.parse({name: not on}))
        for name, on in now.items()
    )
    return Note(text, tuple(offers))
