"""How the defender's sheet gets in: by DM, /sheet or a form, through a preview, to the lock."""

from cogs.cordon.sheet.commands import OpenSheet
from cogs.cordon.sheet.inbox import SheetInbox
from cogs.cordon.sheet.offering import offer_draft
from cogs.cordon.sheet.slash import SheetCommand

__all__ = ["COGS", "OpenSheet", "offer_draft"]

COGS = (SheetCommand, SheetInbox)
