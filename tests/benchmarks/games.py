"""The four games against plain loops and the libraries that can answer the same questions."""

import math
import random
import sys
import tempfile
import tracemalloc
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import icepool
import numba
import numpy as np
import pydtmc
import quantecon
import stormpy
import sympy.stats
from scipy import sparse

from helpers import Collector, Deathroll, Points, Ruin
from tests.benchmarks.measure import Row, best_time, within

PATIENCE = 10  # seconds given to a peer for one exact answer


def rows():
    yield from simulation_rows()
    yield from exact_rows()
    yield from distribution_rows()
    yield from memory_rows()


def name(game):
    return f"{type(game).__name__}({', '.join(map(str, vars(game).values()))})"


def numbers(game):
    """The game's arguments as plain Python numbers."""
    return [value if isinstance(value, int) else float(value) for value in vars(game).values()]


# Simulation


def ruin_loop(money, opponent_money, p):
    total, tosses = money + opponent_money, 0
    while 0 < money < total:
        money += 1 if random.random() < p else -1
        tosses += 1
    return tosses


def points_loop(m, n, p):
    tosses = 0
    while m and n:
        if random.random() < p:
            m -= 1
        else:
            n -= 1
        tosses += 1
    return tosses


def deathroll_loop(maximum):
    rolls = 0
    while maximum > 1:
        maximum = random.randint(1, maximum)
        rolls += 1
    return rolls


def collector_loop(cards, pack, owned):
    held, packs = set(range(owned)), 0
    while len(held) < cards:
        held.add(random.randrange(cards))
        packs += 1
    return packs


LOOPS = {Ruin: ruin_loop, Points: points_loop, Deathroll: deathroll_loop, Collector: collector_loop}


def compiled(loop):
    once = numba.njit(loop)
    return numba.njit(lambda games, *args: np.array([once(*args) for _ in range(games)]))


def matrix(game):
    """The game's transition matrix, its start, and the states in which it is over."""
    if isinstance(game, Ruin):
        n, p = game.total + 1, float(game.p)
        moves = p * np.eye(n, k=1) + (1 - p) * np.eye(n, k=-1)
        moves[[0, -1]] = np.eye(n)[[0, -1]]
        return moves, game.money, [0, n - 1]
    if isinstance(game, Deathroll):
        n = game.maximum
        return np.tri(n) / np.arange(1, n + 1)[:, None], n - 1, [0]
    if isinstance(game, Points):
        m, n, p = numbers(game)
        moves = np.zeros((m * n + 1, m * n + 1))
        for i, j in np.ndindex(m, n):
            moves[i * n + j, (i + 1) * n + j if i + 1 < m else -1] += p
            moves[i * n + j, i * n + j + 1 if j + 1 < n else -1] += 1 - p
        moves[-1, -1] = 1
        return moves, 0, [m * n]
    repeats = np.arange(game.cards + 1) / game.cards
    return np.diag(repeats) + np.diag(1 - repeats[:-1], 1), 0, [game.cards]


def quantecon_player(game):
    """quantecon plays a fixed number of steps: it is given enough for 999 games in 1,000."""
    moves, start, ends = matrix(game)
    chain = quantecon.MarkovChain(sparse.csr_matrix(moves))
    steps = game.length().quantile(0.999) + 1
    return lambda games: (~np.isin(chain.simulate(steps, start, games), ends)).sum(axis=1)


def seconds_a_game(game, play, games):
    play(2)  # compile, or build tables
    seconds, lengths = best_time(lambda: play(games), repeats=3)
    assert abs(np.mean(lengths) - game.mean_length()) < 6 * np.std(lengths) / math.sqrt(games)
    return seconds / games


def simulation_rows():
    machine = {kind: compiled(loop) for kind, loop in LOOPS.items()}
    for game in [
        *(Ruin(4, 3, 0.45), Ruin(100, 60, "1/3"), Ruin(1000, 600, "1/3"), Ruin(40, 50)),
        *(Points(4, 4, 0.55), Points(50, 90, "1/3"), Points(500, 900, "1/3")),
        *(Deathroll(10), Deathroll(1000), Deathroll(10_000)),
        *(Collector(8), Collector(80), Collector(800)),
    ]:
        kind, args, few = type(game), numbers(game), int(1e6 / game.mean_length())
        what = f"simulate {name(game)}, a game"
        ours = seconds_a_game(game, lambda games, g=game: g.simulate(games).length, 20 * few)
        plain = seconds_a_game(
            game, lambda n, k=kind, a=args: [LOOPS[k](*a) for _ in range(n)], few
        )
        yield Row(what, ours, "a plain loop", plain, 20 if kind is Deathroll else 15)
        if game not in (Points(500, 900, "1/3"), Deathroll(10_000)):  # too large a matrix
            yield Row(what, ours, "quantecon", seconds_a_game(game, quantecon_player(game), few), 2)
        ceiling = seconds_a_game(game, lambda n, k=kind, a=args: machine[k](n, *a), 5 * few)
        yield Row(what, ours, "a numba loop", ceiling)


# Exact answers: the chance to win, or the collector's mean length


def icepool_collector(cards):
    return lambda held: held if held == cards else held + (icepool.d(cards) > held)


def with_icepool(game):
    if isinstance(game, Collector):
        return icepool.mean_time_to_absorb(icepool_collector(game.cards), 0)
    if isinstance(game, Deathroll):

        def turn(n, first):
            return (n, first) if n == 1 else icepool.d(n).map(lambda roll: (roll, not first))

        return icepool.map(turn, (game.maximum, True), star=True, repeat="inf").probability(
            (1, True)
        )
    coin = icepool.coin(game.p.p, game.p.q)
    if isinstance(game, Points):
        return ((game.needed + game.opponent_needed - 1) @ coin).probability(">=", game.needed)

    def toss(money):
        return money + coin.if_else(1, -1) if 0 < money < game.total else money

    return icepool.map(toss, game.money, repeat="inf").probability(game.total)


def with_stormpy(game):
    question = "P=? [F x=0]"
    if isinstance(game, Ruin):
        rules = f"""x: [0..{game.total}] init {game.opponent_money};
            [] x>0 & x<{game.total} -> {game.p}: (x'=x-1) + {1 - game.p}: (x'=x+1);"""
    elif isinstance(game, Points):
        m, n = game.needed, game.opponent_needed
        rules = f"""x: [0..{m}] init {m}; y: [0..{n}] init {n};
            [] x>0 & y>0 -> {game.p}: (x'=x-1) + {1 - game.p}: (y'=y-1);"""
    elif isinstance(game, Collector):
        n, question = game.cards, "R=? [F x=0]"
        rules = f"x: [0..{n}] init {n}; [] x>0 -> x/{n}: (x'=x-1) + 1-x/{n}: true;"
    else:  # a roll is a walk down from the maximum that stops at x with chance 1/x
        n, question = game.maximum, "P=? [F x=1 & !first]"
        rules = f"""x: [1..{n}] init {n}; first: bool init true;
            [] x>1 -> 1/x: (first'=!first) + 1-1/x: (x'=x-1);"""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.pm")
        path.write_text(f"dtmc module game {rules} endmodule rewards true: 1; endrewards")
        program = stormpy.parse_prism_program(str(path))
    formula = stormpy.parse_properties(question, program)[0]
    model = stormpy.build_model[stormpy.Rational](program, [formula])
    return stormpy.model_checking(model, formula).get_value(model.initial_states[0])


def with_sympy_stats(game):
    sympy.core.cache.clear_cache()
    heads = sympy.stats.Binomial("heads", game.needed + game.opponent_needed - 1, game.p)
    return sympy.stats.P(heads >= game.needed)


def timed_answer(peer, game):
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(10_000)  # icepool adds its coins recursively
    seconds, answer = best_time(lambda: peer(game), budget=0.5)
    return seconds, Fraction(str(answer))


def exact_rows():
    for game in [
        *(Ruin(100, 60, "1/3"), Ruin(1000, 600, "1/3")),
        *(Points(50, 90, "1/3"), Points(500, 900, "1/3")),
        *(Deathroll(1000), Deathroll(10_000), Collector(80), Collector(800)),
    ]:
        ask = "mean_length" if isinstance(game, Collector) else "win_probability"
        ours, answer = best_time(lambda g=game, a=ask: getattr(replace(g), a)(exact=True))
        peers = {"icepool": with_icepool, "stormpy": with_stormpy}
        if isinstance(game, Points):  # the one game that it has a distribution for
            peers["sympy.stats"] = with_sympy_stats
        times = {}
        for label, peer in peers.items():
            if finished := within(PATIENCE, timed_answer, peer, game):
                times[label], theirs = finished
                assert theirs == Fraction(answer.p, answer.q), label
        times = times or {"every peer, stopped unfinished": PATIENCE}
        fastest = min(times, key=times.get)
        yield Row(f"exact {ask} of {name(game)}", ours, fastest, times[fastest], 10)


# The collector's distribution up to its 99% point, and four quantiles

LEVELS = [0.5, 0.75, 0.9, 0.99]
REPEATS = 200  # a millisecond's work takes more than five tries to warm up


def our_distribution(cards):
    length = Collector(cards).length()
    quantiles = length.quantile(LEVELS)
    return length.cdf(np.arange(quantiles[-1] + 1)), quantiles


def pydtmc_distribution(cards, packs):
    chain = pydtmc.MarkovChain(matrix(Collector(cards))[0])
    return np.array(chain.propagate(packs, 0, output_last=False))[:, -1]


def icepool_distribution(cards, packs):
    ends = icepool.map_and_time(icepool_collector(cards), 0, repeat=packs)
    return np.cumsum([float(ends.probability((cards, k))) for k in range(packs + 1)])


def timed_distribution(peer, cards, packs):
    return best_time(lambda: peer(cards, packs), REPEATS, budget=1)


def distribution_rows():
    for cards in (80, 1000):
        ours, (cdf, quantiles) = best_time(lambda n=cards: our_distribution(n), REPEATS)
        for label, peer in {"PyDTMC": pydtmc_distribution, "icepool": icepool_distribution}.items():
            if finished := within(3 * PATIENCE, timed_distribution, peer, cards, len(cdf) - 1):
                seconds, theirs = finished
                assert np.allclose(theirs, cdf)
                assert np.array_equal(theirs.searchsorted(LEVELS), quantiles)
            else:
                label, seconds = f"{label}, stopped unfinished", 3 * PATIENCE
            yield Row(f"cdf and quantiles of Collector({cards})", ours, label, seconds, 10)


def memory_rows():
    for game in [Ruin(10, 10), Points(50, 90, "1/3"), Deathroll(1000), Collector(20)]:
        tracemalloc.start()
        results = sum(array.nbytes for array in vars(game.simulate(10**7)).values())
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        what = f"peak memory, ten million games of {name(game)}"
        yield Row(what, peak / 1e6, "the results alone", results / 1e6, 0.9, "MB")
