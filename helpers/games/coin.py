"""Toss a coin in many games at once, for gambler's ruin and the problem of points.

A run of 16 tosses is the bits of one number. There are only 65,536 runs, so a table can say at
which toss each of them would finish a game, and no loop need go through the tosses one by one.
"""

from functools import cache

import numpy as np

RUN = 16  # tosses
RUNS_AT_ONCE = 2**14
NEVER = 127  # stands for a toss that does not come


def race(
    rng: np.random.Generator, count: int, p: float, goals: tuple[int, int], penalty: int
) -> dict[str, np.ndarray]:
    """Toss until heads (you) or tails has gained its goal, in each of `count` games.

    A toss gives its winner a point, and takes `penalty` points (0 or 1) from its loser.
    """
    length, won = np.zeros(count, int), np.full(count, goals[0] == 0)
    playing = np.arange(count if min(goals) else 0)
    needs = np.repeat(np.array(goals, "i4")[:, None], len(playing), axis=1)  # [side, game]
    played = 0
    while len(playing):
        # As games finish, the rest get more runs at a time, so that numpy always has enough to do.
        depth = min(RUNS_AT_ONCE // len(playing), (played + sum(goals)) // RUN) or 1
        runs = _toss(rng, p, depth * len(playing)).reshape(depth, -1)  # [run, game]
        (heads_at, tails_at), needs = _play_out(runs, needs, penalty)
        finish_at = np.minimum(heads_at, tails_at)
        is_over = (finish_at < NEVER).any(axis=0)
        over, going = np.flatnonzero(is_over), np.flatnonzero(~is_over)

        last_run = 0 if depth == 1 else (finish_at[:, over] < NEVER).argmax(axis=0)
        place = last_run * len(playing) + over  # `take` is quicker than [last_run, over]
        games = playing.take(over)
        length[games] = finish_at.take(place).astype(int) + (played + RUN * last_run)
        won[games] = (heads_at < tails_at).take(place)
        playing, needs = playing.take(going), needs.take(going, axis=1)
        played += RUN * depth
    return {"length": length, "won": won}


def _toss(rng: np.random.Generator, p: float, runs: int) -> np.ndarray:
    """So many runs, with 1 for heads and the first toss in the lowest bit."""
    # A toss is heads if a uniform number is below p. Its first byte nearly always tells.
    words = rng.integers(2**64, size=runs * RUN // 8, dtype="u8")
    first_bytes = words.astype("<u8", copy=False).view("u1")
    edge = min(int(256 * p), 255)
    heads = first_bytes < edge
    unsure = np.flatnonzero(first_bytes == edge)
    heads[unsure] = rng.random(len(unsure)) < 256 * p - edge
    return np.packbits(heads, bitorder="little").view("<u2")


def _play_out(runs: np.ndarray, needs: np.ndarray, penalty: int) -> tuple[np.ndarray, np.ndarray]:
    """At [side, run, game], the toss at which that side reaches its goal; and the needs left."""
    runs = np.array([runs, ~runs])  # each side sees its own wins as 1
    gains = np.bitwise_count(runs).view("i1") * (1 + penalty) - RUN * penalty
    after = needs[:, None] - (gains if gains.shape[1] == 1 else gains.cumsum(axis=1, dtype="i4"))
    before = (after + gains).clip(0, RUN + 1)
    return _tosses_to_gain(penalty).take(before << RUN | runs), after[:, -1]


@cache
def _tosses_to_gain(penalty: int) -> np.ndarray:
    """At [n, run], the toss at which the run first puts heads n points up, if it ever does."""
    runs = np.arange(2**RUN, dtype="u2")
    table = np.full((RUN + 2, 2**RUN), NEVER, "u1")
    for tosses in range(RUN, 0, -1):  # backwards, so that the earliest is what remains
        heads = np.bitwise_count(runs << (RUN - tosses)).astype("i1")
        table[np.maximum(heads - penalty * (tosses - heads), 0), runs] = tosses
    return table
