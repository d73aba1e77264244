"""The private pages behind a card's buttons, from which the next search starts by tapping."""

from dataclasses import replace
from typing import ClassVar

from bot.core.offers import Choice, Field, Note, Offer
from bot.core.refusals import Illegal
from bot.naval.attempt import Round
from bot.naval.choices import PER_SELECT, flip_page
from bot.naval.combat import Intercept, PortAttack
from bot.naval.events import RoundCalled
from bot.naval.flipping import cannot_start
from bot.naval.recording import Details
from bot.naval.rules import ZONES, Side
from bot.naval.search import Search
from bot.naval.state import Campaign, Zone
from bot.naval.zones import Naval, NavalCommand, ZoneCommand, acting, viewing

SUGGESTION_ROWS = 3


def details_offer(zone: Zone) -> Offer:
    return Offer("details", "Details", Details(zone=zone.name, new_zone=True))


class ChooseFlips(ZoneCommand, tag="naval.choose_flips"):
    """The page for a new search or interception, or for the answer to an open search."""

    looks: ClassVar[bool] = True
    side: Side | None = None
    intercept: bool = False

    def decide(self, play: Naval) -> Note:
        zone = self.find_zone(play.state)
        declared, elsewhere = zone.declared, Offer("elsewhere", "Another zone", ChooseZone())
        side = viewing(play, self, self.side, likely=declared.round.second if declared else None)
        if declared and side == declared.round.first:
            return Note(f"Your side's search in {zone.name} still waits for its answer.", (elsewhere,))
        if not declared and (why := cannot_start(zone.name, zone.scene, side)):
            return Note(why, (details_offer(zone), elsewhere))
        intercept = self.intercept and not declared
        kind = Intercept if intercept else Search
        round_ = Round(first=side, kind="interception" if intercept else "search")
        command = kind(zone=zone.name, new_zone=True)
        page = flip_page(
            command, zone, zone.scene, declared.round if declared else round_, side, play.state.settings
        )
        more = [details_offer(zone)]
        if not declared:
            other = self.but(zone=zone.name, side=side, intercept=not intercept)
            more += [Offer("kind", "Search instead" if intercept else "Intercept instead", other), elsewhere]
        return replace(page, offers=(*page.offers, *more))


class ChooseZone(NavalCommand, tag="naval.choose_zone"):
    looks: ClassVar[bool] = True

    def decide(self, play: Naval) -> Note:
        return Note("Where do you search?", zone_offers(play.state))


def zone_offers(state: Campaign) -> tuple[Offer, ...]:
    """Return selects of the zones in use and of the suggested ones, and forms for anywhere else."""
    pages = {"Zones in use": sorted(zone.name for zone in state.zones.values())[:PER_SELECT]}
    suggested = sorted(ZONES)
    size = -(-len(suggested) // SUGGESTION_ROWS)
    for page in (suggested[start : start + size] for start in range(0, len(suggested), size)):
        pages[f"{page[0]} to {page[-1]}"] = page
    offers = []
    for row, (label, page) in enumerate(pages.items()):
        pick = Field("zone", "", "pick", required=True, choices=tuple(Choice(name, name) for name in page))
        offers += [Offer(f"zones{row}", label, ChooseFlips.partial(), pick=pick, steady=True)] * bool(page)
    zone, port = Field("zone", "Sea zone", required=True), Field("port", "Port", required=True)
    return (
        *offers,
        Offer("typed", "Type a zone…", ChooseFlips.partial(), form=(zone,), steady=True),
        Offer("port", "Port attack…", PortAttack.partial(), form=(port,), steady=True),
    )


class NextRound(ZoneCommand, tag="naval.next_round"):
    """Sides declare in the same order as before (N18), so the second can only call on the first."""

    def decide(self, play: Naval) -> Note | None:
        zone = self.find_zone(play.state)
        if zone.declared or not (zone.latest and zone.latest.may_go_on):
            raise Illegal(f"No combat in {zone.name} can go on now. /zone show says where it stands.")
        round_ = zone.latest.attempt.next_round()
        side = acting(play, likely=round_.first)
        if side == round_.second:
            play.record(RoundCalled(zone=zone.name, side=side))
            return None
        page = flip_page(
            Search(zone=zone.name, again=True), zone, zone.scene, round_, side, play.state.settings
        )
        return replace(page, offers=(*page.offers, details_offer(zone)))
