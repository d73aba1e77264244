"""The defender's sheet: reading it, checking it (C5, C6), editing it before the lock, and writing it out."""

from bot.cordon.sheet.checks import check, doubts, fakes_due, give_aways
from bot.cordon.sheet.editing import Shuffle, deal, give_marker, reshuffle, set_concealed, set_teams
from bot.cordon.sheet.entries import (
    MAX_MARKERS,
    MAX_NAME,
    MAX_NUMBER,
    Entry,
    Kind,
    Position,
    Reading,
    Skipped,
)
from bot.cordon.sheet.reader import read_sheet
from bot.cordon.sheet.sent import Sent, Unfetched, read_sent
from bot.cordon.sheet.writing import write_sheet

__all__ = [
    "MAX_MARKERS",
    "MAX_NAME",
    "MAX_NUMBER",
    "Entry",
    "Kind",
    "Position",
    "Reading",
    "Sent",
    "Shuffle",
    "Skipped",
    "Unfetched",
    "check",
    "deal",
    "doubts",
    "fakes_due",
    "give_aways",
    "give_marker",
    "read_sent",
    "read_sheet",
    "reshuffle",
    "set_concealed",
    "set_teams",
    "write_sheet",
]
