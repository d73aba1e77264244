import pytest


@pytest.fixture
def axis(club):
    return club.person("Axis")


@pytest.fixture
def allies(club):
    return club.person("Allies")
