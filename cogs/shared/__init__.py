"""The commands and listeners that serve every game."""

from cogs.shared.game import GameCommands
from cogs.shared.help import Help
from cogs.shared.listeners import Listeners
from cogs.shared.roll import Roll

COGS = (GameCommands, Roll, Help, Listeners)
