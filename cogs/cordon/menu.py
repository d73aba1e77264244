"""The private menu behind a card's More button: every step that is too rare for the card itself."""

from typing import ClassVar

from bot.cordon.correcting import correction_offers
from bot.cordon.ending import CallTime, Concede
from bot.cordon.force import FORCE_FORM
from bot.cordon.losses import loss_offers
from bot.cordon.objectives import next_to_place, objective_offer
from bot.cordon.prompts import SKILL
from bot.cordon.rules import ATTACKER, DEFENDER
from bot.cordon.state import Battle
from bot.core.commands import Command
from bot.core.offers import Note, Offer
from bot.core.play import Play
from bot.core.seats import seated_side
from bot.core.undo import Undo
from cogs.cordon.sheet import OpenSheet


class More(Command, tag="cordon.more"):
    kind: ClassVar = "cordon"
    looks: ClassVar = True

    def decide(self, play: Play[Battle]) -> Note:
        seated_side(play)
        state, sides, offers = play.state, play.table.sides_of(play.actor.id), list[Offer]()
        if state.markers:
            offers += [*loss_offers(state), *correction_offers(list(state.markers.values()))]
        offers.append(Offer("undo", "Undo my last step", Undo()))
        side = next_to_place(state) if sides[1:] else sides[0]
        if side and (state.markers or side == DEFENDER or state.objectives):
            offers.append(objective_offer(state, side))
        offers += [Offer("sheet", "My sheet", OpenSheet(), DEFENDER)] * (DEFENDER in sides)
        offers += [FORCE_FORM] * (ATTACKER in sides)
        if state.markers:
            offers += [
                Offer("time", "Call time", CallTime()),
                Offer("concede", "Concede", Concede()),
                Offer("broken", "My company broke", Concede(broken=True)),
            ]
        offers += [SKILL] * (ATTACKER in sides or not state.markers)
        return Note("What else?", tuple(offers))
