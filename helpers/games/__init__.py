"""The mathematics of the games: no plots and no widgets.

Start with a game: `deathroll`, `ruin`, `points` or `collector`. Each states its formulas, and may
use these, which can be read in any order:

- `arguments` reads probabilities and counts, and `exact` does arithmetic in fractions.
- `working` runs whatever is heavy.
- `simulation` plays games in batches, with `coin` for the two coin games.
- `length` is the distribution of a game's length, which `walk` works out from its moves.
- `chain` is any game at all. `transitions` reads its rules, `elimination` and `solvers` solve it,
  `playing` simulates it, and `matrices` shows it.
"""
