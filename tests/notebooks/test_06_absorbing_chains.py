import itertools

import numpy as np
import pytest
import sympy

from helpers import Ruin
from tests.notebooks.running import run

TRIPLES = ["".join(tosses) for tosses in itertools.product("HT", repeat=3)]


@pytest.fixture
def lesson():
    return run("06-absorbing-chains")


def heights(bars):
    return np.array([top for _, (_, top) in bars.get_segments()])


def chance(tosses, p):
    return p ** tosses.count("H") * (1 - p) ** tosses.count("T")


def by_overlaps(ours, theirs, p):
    """Conway's rule for the chance that one pattern comes before another."""

    def overlap(a, b):
        return sum(1 / chance(b[:k], p) for k in (1, 2, 3) if a[-k:] == b[:k])

    for_us = overlap(theirs, theirs) - overlap(theirs, ours)
    return for_us / (for_us + overlap(ours, ours) - overlap(ours, theirs))


def test_a_fair_walks_visits_fall_away_in_straight_lines(lesson):
    ax = lesson.plotted("visiting", start=6, p=0.5)
    exact = [2 * min(6, j) * (20 - max(6, j)) / 20 for j in range(1, 20)]
    assert heights(ax.collections[0]) == pytest.approx(exact)
    assert "84.0 visits" in ax.get_title("left")


@pytest.mark.parametrize(("start", "p"), list(itertools.product([1, 10, 19], [0.3, 0.52, 0.7])))
def test_visits_peak_at_the_start_and_add_up_to_the_mean_length(lesson, start, p):
    row = heights(lesson.plotted("visiting", start=start, p=p).collections[0])
    assert row.argmax() == start - 1
    assert row.sum() == pytest.approx(Ruin(start, 20 - start, p).mean_length())


@pytest.mark.parametrize("p", [0.2, 0.5, 0.8])
def test_the_bars_are_the_chances_of_each_wait(lesson, p):
    ax = lesson.plotted("waiting", p=p)
    for pattern, bars in zip(["HH", "HT"], ax.collections, strict=True):
        for length, height in zip(range(2, 11), heights(bars), strict=False):
            games = map("".join, itertools.product("HT", repeat=length))
            exact = sum(chance(game, p) for game in games if game.find(pattern) == length - 2)
            assert height == pytest.approx(exact)
    assert f"{1 / p + 1 / p**2:.2f} for HH" in ax.get_title("left")
    assert f"{1 / p + 1 / (1 - p):.2f} for HT" in ax.get_title("left")


@pytest.mark.parametrize("p", [0.1, 0.5, 0.8])
@pytest.mark.parametrize("choice", TRIPLES)
def test_the_replies_follow_conways_rule(lesson, choice, p):
    bars = heights(lesson.plotted("replies", choice=choice, p=p).collections[0])
    exact = [by_overlaps(reply, choice, p) if reply != choice else 0 for reply in TRIPLES]
    assert bars == pytest.approx(exact)
    assert p != 0.5 or bars.max() > 2 / 3 - 1e-9


def test_removing_any_state_keeps_the_chances_of_the_ends(lesson):
    game = lesson.names["first_of"]("HTH", "THH", p=sympy.Rational(2, 5))
    for state in set(game.states) - {game.start, *game.ends}:
        smaller = lesson.names["without"](game, state)
        assert state not in smaller.states
        assert smaller.absorption(exact=True) == game.absorption(exact=True)


def test_a_false_matrix_identity_raises(lesson):
    with pytest.raises(ValueError, match="differ"):
        lesson.names["equal"](lesson.names["N"], lesson.names["N"].T)


def test_the_casino_pays_the_mean_wait_of_every_short_pattern(lesson):
    for pattern in map("".join, itertools.product("HT", repeat=5)):
        mean = lesson.names["first_of"](pattern).mean_length()
        assert lesson.names["payout"](pattern) == pytest.approx(mean)
