"""How much of the open sea's waves reaches each place."""

from numpy import float32 as f32

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.layout import Array


@kernel
def _advance_front(share: float, before: Array, is_open: Array, after: Array, total: Array) -> None:
    for i in range(total.size):
        arriving = share * before[i] + (f32(1) - share) * before[i + 1]
        arriving = arriving if arriving > f32(1e-12) else f32(0)  # denormal numbers are slow
        after[i] = arriving * is_open[i]
        total[i] += arriving


@entry
def sweep_waves(is_open: Array, shares: Array, fronts: Array, lines: Array, energy: Array) -> None:
    """Carry unit energy across the map from its first row and column. Land receives it and passes none on.

    Each cell takes from its two upwave neighbours: for each direction, its share from the row before and the rest from
    the column before. That blurs a shadow's edge, much as diffraction does. Both lie on the diagonal before, so going
    by diagonals vectorises. `fronts` and `lines` are working space, two diagonals each.
    """
    rows, columns = is_open.shape
    for diagonal in range(rows + columns - 1):
        first, end = max(diagonal - columns + 1, 0), min(diagonal + 1, rows)
        passes, total = lines[0, first:end], lines[1, first:end]
        for i in range(total.size):
            passes[i], total[i] = is_open[first + i, diagonal - first - i], 0.0
        for k in range(shares.size):
            before, after = fronts[k, diagonal % 2], fronts[k, 1 - diagonal % 2]  # by row, from the row -1
            if first == 0:
                before[0] = passes[0]
            if end > diagonal:
                before[end] = passes[-1]
            _advance_front(shares[k], before[first:], passes, after[first + 1 :], total)
        for i in range(total.size):
            energy[first + i, diagonal - first - i] = total[i]
