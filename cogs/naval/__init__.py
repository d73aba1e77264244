"""Naval search on Discord: its commands, cards and picture."""

from cogs.naval.front import NavalFront
from cogs.naval.keeping import FleetCommands, ZoneCommands
from cogs.naval.running import NavalCommands
from cogs.naval.searching import Searching

FRONT = NavalFront()
COGS = (Searching, ZoneCommands, FleetCommands, NavalCommands)
