"""Cordon & Search in Discord."""

from cogs.cordon import sheet
from cogs.cordon.commands import BattleCommands
from cogs.cordon.front import CordonFront
from cogs.cordon.groups import CordonCommands, ForceCommands

FRONT = CordonFront()
COGS = (CordonCommands, BattleCommands, ForceCommands, *sheet.COGS)
