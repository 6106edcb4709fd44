"""Root finding. scipy's would add a third of a second to every start."""

from collections.abc import Callable


def rising_root(function: Callable[[float], float], low: float, high: float) -> float:
    """Where a rising function crosses zero, to nine digits of the range; or the nearer end, if it does not."""
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) < 0 else (low, middle)
    return (low + high) / 2
