"""One player's own rows, outside every log: the buttons of private replies, and drafts."""

from bot.store.database import Database


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, note: int, game: int | None, payload: bytes, now: float) -> None:
        # The subquery leaves the note gameless if its game was erased a moment ago.
        sql = "REPLACE INTO notes VALUES (?, (SELECT id FROM games WHERE id = ?), ?, ?)"
        sealed = self._database.cipher.encrypt(payload, f"note {note}")
        await self._database.change(sql, note, game, now, sealed, durable=False)

    async def get(self, note: int) -> bytes | None:
        rows = await self._database.rows("SELECT payload FROM notes WHERE id = ?", note)
        return self._database.cipher.decrypt(rows[0][0], f"note {note}") if rows else None


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, player: int, name: str, payload: bytes, now: float) -> None:
        sealed = self._database.cipher.encrypt(payload, f"draft {player} {name}")
        await self._database.change("REPLACE INTO drafts VALUES (?, ?, ?, ?)", player, name, now, sealed)

    async def get(self, player: int, name: str) -> bytes | None:
        rows = await self._database.rows(
            "SELECT payload FROM drafts WHERE player = ? AND name = ?", player, name
        )
        return self._database.cipher.decrypt(rows[0][0], f"draft {player} {name}") if rows else None

    async def drop(self, player: int, name: str) -> None:
        await self._database.change("DELETE FROM drafts WHERE player = ? AND name = ?", player, name)
