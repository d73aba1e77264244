"""The arithmetic of a naval search, to be read beside docs/naval-rules.md."""

from bot.naval.rules.base import (
    BASE,
    FACES,
    SETTING_NAMES,
    SIDES,
    STORMS,
    ZONES,
    Setting,
    Settings,
    Side,
    Weather,
    enemy_of,
)
from bot.naval.rules.box import parse_box, show_box
from bot.naval.rules.facts import Facts
from bot.naval.rules.finding import CONVOYS, Part, Roll, finds_on, parts_of, search_numbers
from bot.naval.rules.modifier import Count, Kind, convoy_units, count_for, modifier_for, search_modifier
from bot.naval.rules.odds import Odds, chance_to_find, odds, worthwhile_flips
from bot.naval.rules.orders import Order, ordered_flips
from bot.naval.rules.search import Interception, Outcome, Result, fight_through, intercept, part_name, resolve
from bot.naval.rules.sections import MAX_RANGE, SearchNumber, Section, search_number
from bot.naval.rules.surprise import Surprise, SurpriseTotal, surprise_buys

__all__ = [
    "BASE",
    "CONVOYS",
    "FACES",
    "MAX_RANGE",
    "SETTING_NAMES",
    "SIDES",
    "STORMS",
    "ZONES",
    "Count",
    "Facts",
    "Interception",
    "Kind",
    "Odds",
    "Order",
    "Outcome",
    "Part",
    "Result",
    "Roll",
    "SearchNumber",
    "Section",
    "Setting",
    "Settings",
    "Side",
    "Surprise",
    "SurpriseTotal",
    "Weather",
    "chance_to_find",
    "convoy_units",
    "count_for",
    "enemy_of",
    "fight_through",
    "finds_on",
    "intercept",
    "modifier_for",
    "odds",
    "ordered_flips",
    "parse_box",
    "part_name",
    "parts_of",
    "resolve",
    "search_modifier",
    "search_number",
    "search_numbers",
    "show_box",
    "surprise_buys",
    "worthwhile_flips",
]
