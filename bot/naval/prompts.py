"""Who acts next in a zone, and exactly what they may do."""

from bot.core.offers import Choice, Field, Offer, Prompt
from bot.core.text import lines
from bot.naval.campaign import NextImpulse, NextTurn
from bot.naval.choices import facts_now, flip_offers, legend
from bot.naval.combat import FightThrough, Pick, Stop
from bot.naval.correction import Correct, add_sections
from bot.naval.menus import ChooseFlips, ChooseZone, NextRound, details_offer
from bot.naval.rules import BASE, CONVOYS, Part, Result, Settings, chance_to_find, modifier_for, part_name
from bot.naval.search import GiveConvoys, Search, Withdraw
from bot.naval.state import Campaign, Declaration, Latest, Zone
from bot.naval.stating import convoy_question
from bot.naval.words import NAME, THE, THEIR, exposure, percent, scene_lines


def main_prompt(state: Campaign) -> Prompt:
    offers = [Offer("search", "New search", ChooseZone(), tone="go")]
    if not any(zone.declared for zone in state.zones.values()):
        offers += [Offer("impulse", "Next impulse", NextImpulse()), Offer("turn", "New turn", NextTurn())]
    return Prompt(offers=tuple(offers))


def zone_prompt(zone: Zone, settings: Settings) -> Prompt:
    if zone.declared:
        return _answer(zone, zone.declared, settings)
    new, latest = Offer("search", "New search", ChooseFlips(zone=zone.name)), zone.latest
    if not latest or latest.over:
        return Prompt(offers=(new, details_offer(zone)))
    rest = (*add_sections(zone, latest), new, Offer("correct", "Correct", Correct(zone=zone.name)))
    if latest.awaits_mover:
        return _stop_or_fight(zone, latest, rest)
    if latest.awaits_pick and latest.working.result:
        return _pick(zone, latest.working.result, rest)
    if latest.called:
        return _next_round(zone, latest, settings, rest)
    again = [Offer("round", "Next round", NextRound(zone=zone.name), tone="go")] * latest.may_go_on
    return Prompt(offers=(*again, *rest))


def _answer(zone: Zone, declared: Declaration, settings: Settings) -> Prompt:
    scene, round_ = zone.scene, declared.round
    first, side = round_.first, round_.second
    facts = facts_now(zone, scene, round_)
    described = scene_lines(scene, facts, settings)
    if zone.awaits_convoys:
        offers = GiveConvoys(zone=zone.name).convoy_offers(scene, first, first)
        text = lines(described, convoy_question(zone.name, scene))
        return Prompt(text, (first,), (*offers, details_offer(zone)))
    own, enemy = facts[first], facts[side]
    chance = chance_to_find(own, enemy, scene.weather, settings)
    so_far = f"{THEIR[first]} modifier so far: {modifier_for(own, enemy, scene.weather, settings)}"
    so_far += "." if chance is None else f", {percent(chance)} to find."
    offers = flip_offers(Search(zone=zone.name), scene, round_, side, facts, settings)
    if scene.of(side).fleet:
        offers.append(Offer("units", "Choose units", ChooseFlips(zone=zone.name, side=side), side))
    offers += [details_offer(zone), Offer("withdraw", "Withdraw", Withdraw(zone=zone.name), first, "danger")]
    ask = f"{NAME[side]}: how many do you flip?"
    text = lines(described, so_far, exposure(first, own), legend(enemy, scene.weather), ask)
    return Prompt(text, (side,), tuple(offers))


def _next_round(zone: Zone, latest: Latest, settings: Settings, rest: tuple[Offer, ...]) -> Prompt:
    round_, scene = latest.attempt.next_round(), zone.scene
    side, facts = round_.first, facts_now(zone, scene, round_)
    offers = flip_offers(Search(zone=zone.name, again=True), scene, round_, side, facts, settings)
    if scene.of(side).fleet:
        offers.append(Offer("units", "Choose units", NextRound(zone=zone.name), side))
    ask = f"{NAME[side]}: you declare first. How many more do you flip?"
    text = lines(scene_lines(scene, facts, settings), legend(facts[side], scene.weather), ask)
    return Prompt(text, (side,), (*offers, details_offer(zone), *rest))


def _pick(zone: Zone, result: Result, rest: tuple[Offer, ...]) -> Prompt:
    finder = result.sole_finder
    assert finder
    found = result.allies if finder == "axis" else result.axis

    def choice(part: Part) -> Choice:
        name = "the rest of section 0" if part == 0 and CONVOYS in result.choices else part_name(part)
        return Choice(str(part), name.capitalize(), f"search number {found.number_of(part)}")

    choices = tuple(map(choice, result.choices))
    field = Field("parts", "", "pick", required=True, choices=choices, most=len(choices))
    pick = Offer("pick", "Pick one or more enemy sections", Pick.partial(zone=zone.name), finder, pick=field)
    text = f"{NAME[finder]}: pick the enemy sections to fight. The best of them counts against your surprise."
    return Prompt(text, (finder,), (pick, *rest))


def _stop_or_fight(zone: Zone, latest: Latest, rest: tuple[Offer, ...]) -> Prompt:
    first, mover = latest.attempt.round.first, latest.attempt.round.second
    fight = FightThrough.partial(zone=zone.name)
    choices = tuple(Choice(str(n), f"Section {n}") for n in range(BASE.highest_section, -1, -1))
    with_air = Field("section", "Section, with its air", required=True, hint="Such as 3+cv5")
    offers = (
        Offer(
            "fight",
            "Fight through from…",
            fight,
            mover,
            pick=Field("section", "", "pick", True, choices=choices),
        ),
        Offer("air", "Fight through with air…", fight, mover, form=(with_air,)),
        Offer("stop", "Stop here", Stop(zone=zone.name), mover),
    )
    sure = latest.working.interception and latest.working.interception.roll.found
    condition = "" if sure else f"if {THE[first]} found you, "
    return Prompt(f"{NAME[mover]}: {condition}stop here, or fight through.", (mover,), (*offers, *rest))
