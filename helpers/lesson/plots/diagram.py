"""A chain as a state diagram."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import sympy
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like

from helpers.games.arguments import shown, whole
from helpers.games.chain import Chain
from helpers.games.matrices import label, readable
from helpers.lesson.plots.placement import arrange
from helpers.lesson.plots.sketch import Sketch
from helpers.lesson.plots.style import EXACT


def state_diagram(
    ax: Axes,
    chain: Chain,
    title: str = "",
    colours: Mapping[Hashable, str] | None = None,
    name: Callable[[Any], object] = label,
    denominator: int = 1,
) -> None:
    """Draw the states and the chance of each move. Dots stand for states that do not fit.

    `colours` colours some states and the arrows into them, as in `{0: LOSE, 4: WIN}`.
    `name(state)` is the text in a state. With `denominator=80`, 1/40 is written 2/80.
    A state with three or more moves of one chance says so once, as in "each 1/5".
    """
    if not isinstance(chain, Chain):
        raise TypeError(f"chain must be a Chain, such as a game's .chain(), not {shown(chain)}.")
    colours = {} if colours is None else colours
    if not isinstance(colours, Mapping) or not all(map(is_color_like, colours.values())):
        raise TypeError(f"colours must be a dictionary such as {{0: LOSE}}, not {shown(colours)}.")
    if not callable(name):
        raise TypeError(f"name must be a function of a state, not {shown(name)}.")
    denominator = whole("denominator", denominator, 1)
    ax.set_title(title)
    sketch = Sketch(ax)

    def written(chance: sympy.Expr) -> str:
        if not chance.is_Rational:
            return f"${sympy.latex(chance, fold_short_frac=True)}$"
        if chance < 1 and denominator % chance.q == 0:
            return f"{chance * denominator}/{denominator}"
        return str(chance) if readable(chance).is_Rational else f"≈{chance.evalf(3)}"

    def texts(state: Hashable) -> tuple[str, str]:
        chances = list(chain.step(state).values())
        each = f"each {written(chances[0])}" if _is_a_die(chances) else ""
        return textwrap.fill(label(name(state)), 14, max_lines=2, placeholder="…"), each

    # The outermost states are always drawn, so they tell how much room states and arrows need.
    sample = [chain.start, *chain.states[:3], *chain.states[-3:]]
    wide = max(2 * sketch.half_width(*texts(state)) for state in sample)
    chances = {
        chance for state in sample if not texts(state)[1] for chance in chain.step(state).values()
    }
    arrow = max([22, *(sketch.text_width(written(chance)) + 6 for chance in list(chances)[:50])])
    room = sketch.width - wide - 30, sketch.height - 80
    cells, dots = arrange(chain, int(room[0] / (wide + arrow)) + 1, int(room[1] / 48) + 1)

    members = defaultdict(list)
    for state, cell in cells.items():
        members[cell].append(state)
    last = np.max(list(members), axis=0)
    pitch = np.clip(room / np.maximum(last, 1), [wide + 15, 45], [wide + 110, 110])
    for cell, (state, *_) in members.items():
        centre = complex(*(cell - last / 2) * pitch).conjugate()
        if cell in dots:
            sketch.dots(cell, centre, dots[cell])
        else:
            colour = colours.get(state, EXACT)
            sketch.state(cell, centre, *texts(state), colour, is_end=not chain.step(state))

    moves = defaultdict(list)
    for cell, states in members.items():
        for state in dict.fromkeys([states[0], states[-1]]):  # of hidden states, the outermost
            step = chain.step(state)
            is_said = _is_a_die(list(step.values()))
            for target, chance in step.items():
                if cell not in dots or cells[target] not in dots:
                    moves[cell, cells[target]].append(None if is_said else chance)
    curves = {(a, b): sketch.arrow(a, b, (b, a) in moves) for a, b in moves if a != b}
    curves |= {(a, b): sketch.loop(a) for a, b in moves if a == b}
    sketch.note(cells[chain.start], "start", has_arrow=True)
    for (a, b), (chance, *merged) in moves.items():
        if chance is not None and not merged:
            sketch.caption(curves[a, b], written(chance), is_loop=a == b)
    for end in chain.ends:
        if cells[end] not in dots:
            sketch.note(cells[end], "end")
    sketch.frame()


def _is_a_die(chances: list[sympy.Expr]) -> bool:
    return len(chances) > 2 and len(set(chances)) == 1
