"""Declaring a search, and answering it (N1 to N3, N18)."""

from typing import ClassVar

from bot.core.dice import Die
from bot.core.offers import Offer, Question
from bot.core.refusals import Illegal
from bot.core.seats import PLAY_BOTH
from bot.naval.attempt import Attempt, Flip, Round
from bot.naval.choices import facts_now, flip_page
from bot.naval.events import Declared, OrderWaits, Stated, Withdrawn
from bot.naval.flipping import Flipping, flip_of
from bot.naval.orders import order_for
from bot.naval.results import Searched
from bot.naval.rules import BASE, SIDES, Order, Side, ordered_flips
from bot.naval.scene import Figure
from bot.naval.state import Declaration, Zone
from bot.naval.stating import Stating, check_declaration, convoy_question, settle
from bot.naval.words import THE, flipped
from bot.naval.zones import Naval, ZoneCommand, acting, record


def roll_in(play: Naval, zone: Zone, side: Side) -> Die:
    [die] = play.roll(zone.topic, BASE.die_faces, side=side)
    return die


def require_flip(command: Flipping, play: Naval, zone: Zone, round_: Round, side: Side) -> Flip:
    """Return the flip that the command gives in the zone as it describes it, or offer the choices."""
    if flip := command.chosen(zone, zone.scene, round_, side):
        return flip
    page = flip_page(command, zone, zone.scene, round_, side, play.state.settings)
    raise Question(page.text, *page.offers, topic=page.topic)


class Search(Flipping, tag="naval.search"):
    opens: ClassVar[bool] = True
    again: bool = False  # the next round of the zone's combat

    def decide(self, play: Naval) -> None:
        zone = self.find_zone(play.state, play.side)
        if zone.declared:
            self._answer(play, zone, zone.declared)
        else:
            self._declare(play, zone)

    def _declare(self, play: Naval, zone: Zone) -> None:
        if not self.again:
            round_ = Round(first=acting(play, self.side))
        elif zone.latest and zone.latest.may_go_on:
            round_ = zone.latest.attempt.next_round()
            acting(play, round_.first)
        else:
            raise Illegal(f"The combat in {zone.name} is over. /search starts a new one.")
        side = round_.first
        figures = self.figures(zone.scene, side)
        flip = require_flip(self, play, zone.stating(figures, side), round_, side)
        record(play, Declared(zone=zone.name, round=round_, flip=flip, figures=figures))
        # An order was left on its side's own figures, so one that is overruled needs a person.
        zone = play.state.zone(zone.name)
        if round_.second in zone.overruled.values() or not order_for(play, round_.second, zone):
            return
        if zone.scene.convoys_settled:
            follow_order(play, zone.name)
        else:
            # Asking in private would show that there is an order before the search is committed.
            play.record(OrderWaits(zone=zone.name, side=round_.second))

    def _answer(self, play: Naval, zone: Zone, declared: Declaration) -> None:
        round_ = declared.round
        side = acting(play, self.side, likely=round_.second)
        if side == round_.first:
            raise _already_declared(play, zone, declared)
        figures = self.figures(zone.scene, side)
        described = zone.stating(figures, side)
        check_declaration(described)
        flip = require_flip(self, play, described, round_, side)
        self.require_convoys(zone, described.scene, side)
        settle(play, zone, side, figures, f", and then roll, flipping {flipped(flip)}")
        _roll(play, zone, declared, flip, figures)


def _already_declared(play: Naval, zone: Zone, declared: Declaration) -> Question:
    first, second = declared.round.first, declared.round.second
    text = f"Your side has already declared a search in {zone.name}, and only {THE[second]} can answer it."
    if zone.awaits_convoys:
        offers = GiveConvoys(zone=zone.name).convoy_offers(zone.scene, first, first)
        return Question(convoy_question(zone.name, zone.scene), *offers, topic=zone.topic)
    offers = [Offer("withdraw", "Withdraw", Withdraw(zone=zone.name), first, "danger")]
    offers += [PLAY_BOTH] * (second not in play.table.ever_sat)
    return Question(f"{text} To change it, withdraw it first.", *offers, topic=zone.topic)


def _roll(
    play: Naval, zone: Zone, declared: Declaration, flip: Flip, figures: tuple[Figure, ...] | None
) -> None:
    """Roll both dice. A standing order, unlike a player, comes with no figures."""
    round_ = declared.round
    attempt = Attempt(
        round=round_,
        settings=play.state.settings,
        flips={round_.first: declared.flip, round_.second: flip},
        dice={side: roll_in(play, zone, side) for side in SIDES},
    )
    working = attempt.work(zone.scene.stating(figures or ()))
    play.record(
        Searched(
            zone=zone.name,
            by=round_.second,
            figures=figures or (),
            attempt=attempt,
            working=working,
            ordered=figures is None,
        )
    )


def follow_order(play: Naval, name: str) -> None:
    """Answer a zone's open search by standing order. Its number is a limit for the whole combat."""
    zone = play.state.zone(name)
    assert zone.declared
    round_, scene = zone.declared.round, zone.scene
    side = round_.second
    if order := order_for(play, side, zone):
        left = Order(flips=max(0, order.flips - round_.earlier.get(side, 0)), only_to_gain=order.only_to_gain)
        facts = facts_now(zone, scene, round_)
        count = ordered_flips(left, facts[side], facts[round_.first], scene.weather, play.state.settings)
        _roll(play, zone, zone.declared, flip_of(scene, round_, side, count), None)


def state_facts(play: Naval, zone: Zone, side: Side, figures: tuple[Figure, ...]) -> None:
    event = Stated(zone=zone.name, by=side, figures=figures)
    if zone.declared:
        check_declaration(event.after(zone))
        settle(play, zone, side, figures)
    record(play, event)
    resume_order(play, zone)


def resume_order(play: Naval, before: Zone) -> None:
    """Roll if a standing order waited only for the convoy figure that has now been given."""
    if before.awaits_convoys and play.state.zone(before.name).scene.convoys_settled:
        follow_order(play, before.name)


class GiveConvoys(Stating, ZoneCommand, tag="naval.give_convoys"):
    def decide(self, play: Naval) -> None:
        zone = self.find_zone(play.state)
        side = acting(play)
        figures = self.figures(zone.scene, side)
        self.require_convoys(zone, zone.scene.stating(figures), side)
        state_facts(play, zone, side, figures)


class Withdraw(ZoneCommand, tag="naval.withdraw"):
    def decide(self, play: Naval) -> None:
        zone = self.find_zone(play.state)
        if not zone.declared or zone.awaits_convoys:
            raise Illegal(f"No search in {zone.name} waits for an answer, so there is none to withdraw.")
        play.record(Withdrawn(zone=zone.name, side=acting(play, zone.declared.round.first)))
