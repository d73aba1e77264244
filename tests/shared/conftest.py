import pytest

from bot import app
from tests.support import duel


@pytest.fixture(autouse=True)
def third_game(monkeypatch):
    monkeypatch.setattr(app, "GAMES", (*app.GAMES, duel))


@pytest.fixture
async def north(club):
    return club.person("North")


@pytest.fixture
async def south(club):
    return club.person("South")
