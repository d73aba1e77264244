from tests.process.kills import survive


async def test_kills_lose_nothing_and_roll_nothing_twice(tmp_path):
    totals = await survive(tmp_path, kills=3, seed=7)
    assert totals["naval rolls"]
    assert totals["cordon rolls"]
    assert totals["commands retyped"], "No kill fell during a command, so nothing was tested."
