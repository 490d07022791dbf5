"""Every public name, argument and flag is kept for ever, so none may come or go by accident."""

from pathlib import Path

from tests.public_surface import surface

PINNED = set(Path(__file__).with_name("public_surface.txt").read_text().splitlines())


def test_nothing_public_is_lost_or_changed():
    assert sorted(PINNED - set(surface())) == []


def test_nothing_becomes_public_unnoticed():
    advice = "make it private, or run python -m tests.public_surface > tests/public_surface.txt"
    assert sorted(set(surface()) - PINNED) == [], advice
