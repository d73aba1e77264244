"""/zone show: one zone with its sea box, or a line for each."""

from functools import partial
from typing import ClassVar

from bot.core.offers import Choice, Field, Offer
from bot.core.text import bold, lines, small
from bot.naval.attempt import Round
from bot.naval.choices import PER_SELECT, cannot_flip
from bot.naval.fleet import turn_down
from bot.naval.menus import ChooseFlips, details_offer
from bot.naval.recording import zone_lines
from bot.naval.rules import SIDES, Side, search_numbers, show_box
from bot.naval.scene import Force, Scene
from bot.naval.state import Campaign, Zone
from bot.naval.words import NAME, THE, THEIR, fleet_lines, flipped, unit_notes
from bot.naval.zones import Naval, NavalCommand, Place, existing_zone
from cogs.kit.front import Screen
from cogs.naval.sea_box_picture import SeaBoxView, SectionView, SideView, UnitView, draw_sea_box


class ShowZone(NavalCommand, tag="naval.show_zone"):
    looks: ClassVar[bool] = True
    zone: Place | None = None
    share: bool = False

    def decide(self, play: Naval) -> Screen:
        state = play.state
        if self.zone is None:
            page = overview(state)
            return Screen(page.text, () if self.share else page.offers, share=self.share)
        zone = existing_zone(state, self, self.zone)
        scene = _as_it_lies(zone)
        text = lines(
            bold(zone.name),
            zone_lines(state, zone),
            *(
                lines(bold(f"{THEIR[side]} units"), fleet_lines(fleet), cannot_flip(scene, side))
                for side in SIDES
                if (fleet := scene.of(side).fleet)
            ),
            _waiting(zone),
        )
        axis, allies = (_side_view(state, scene, side) for side in SIDES)
        weather = f"{scene.weather}{'' if scene.given_weather else ' (assumed)'}"
        draw = partial(draw_sea_box, SeaBoxView(zone.name, weather, (axis, allies), _calendar(state)))
        if self.share:
            return Screen(text, draw=draw, share=True)
        if zone.topic in state.zones:
            return Screen(text, draw=draw, live=(zone.topic,))
        return Screen(
            text, (Offer("search", "New search", ChooseFlips(zone=zone.name)), details_offer(zone)), draw=draw
        )


def overview(state: Campaign) -> Screen:
    zones = [zone for zone in state.zones.values() if zone.scene != Scene() or _waiting(zone)]
    zones.sort(key=lambda zone: (not _waiting(zone), zone.name))
    text = lines(
        f"{_calendar(state)}.",
        *(f"• {bold(zone.name)}: {_summary(zone)}" for zone in zones),
        None if zones else small("No zone has anything on record. /search or /zone set starts one."),
    )
    choices = tuple(Choice(zone.name, zone.name) for zone in zones[:PER_SELECT])
    pick = Field("zone", "", "pick", required=True, choices=choices)
    return Screen(text, (Offer("zone", "Show a zone", ShowZone(), pick=pick, steady=True),) * bool(zones))


def _calendar(state: Campaign) -> str:
    return f"Turn {state.turn}, impulse {state.impulse}"


def _summary(zone: Zone) -> str:
    def brief(side: Side, force: Force) -> str:
        held = force.facts(zone.scene.weather).sections
        parts = [f"in {show_box(held)}"] if held else []
        parts += [f"with {force.convoys} CP{'' if force.confirmed else ' (unconfirmed)'}"] * bool(
            force.convoys
        )
        return " ".join([NAME[side], *parts]) if parts else ""

    parts = [zone.scene.given_weather or "", *(brief(side, zone.scene.of(side)) for side in SIDES)]
    return f"{'; '.join(filter(None, parts)) or 'no sections or convoys'}. {_waiting(zone)}".strip()


def _waiting(zone: Zone) -> str:
    if declared := zone.declared:
        awaited = "a convoy figure" if zone.awaits_convoys else THE[declared.round.second]
        whose = THEIR[declared.round.first]
        return f"The {whose} search, flipping {flipped(declared.flip)}, waits for {awaited}."
    if zone.latest and zone.latest.awaits_pick:
        return "The sole finder has yet to pick."
    return "The intercepted force has yet to stop or fight." * bool(zone.latest and zone.latest.awaits_mover)


def _as_it_lies(zone: Zone) -> Scene:
    """Return the scene with the units of an open declaration already face down."""
    if not (declared := zone.declared):
        return zone.scene
    force = zone.scene.of(declared.round.first)
    return zone.scene.but(
        **{declared.round.first: force.but(fleet=turn_down(force.fleet, declared.flip.units))}
    )


def _side_view(state: Campaign, scene: Scene, side: Side) -> SideView:
    force, facts = scene.of(side), Round(first=side).facts(scene, side)
    numbers = {n.section: n.total for n in search_numbers(facts, scene.weather, state.settings) or ()}
    units: dict[int, list[UnitView]] = {}
    for unit in force.fleet:
        if unit.type != "CONV":
            held_back = bool(force.subs_held and unit.type == "SUB")
            notes = (*["last turn"] * (not unit.placed), *unit_notes(unit), *["held back"] * held_back)
            units.setdefault(unit.section, []).append(UnitView(unit.name, not unit.face_down, notes))
    sections = tuple(
        SectionView(
            number,
            tuple(units.get(number, ())),
            face_down=facts.face_down if number == 0 else 0,
            search_number=numbers.get(number),
        )
        for number in {*numbers, *units, *[0] * bool(facts.face_down)}
    )
    return SideView(NAME[side], sections, force.convoys, facts.sections is not None)
