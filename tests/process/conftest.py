import pytest

from tests.process.running import Bot
from tests.process.standin import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
async def bot(discord, tmp_path):
    async with Bot(discord, tmp_path) as running:
        yield running
    assert " ERROR " not in running.output, running.output
