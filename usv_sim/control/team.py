"""Threads that share the vessels of each step.

They meet twice a step, inside the compiled loop: going back to Python that often would cost a tenth of the gain.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic

from usv_sim.physics.compiler import kernel
from usv_sim.physics.layout import Array

SIZE, ARRIVED, HAS_EVENTS, IS_ABANDONED = range(4)  # the integers of a team

_let_others_run: Any = types.ExternalFunction("sched_yield", types.int32())


def _atomic_add(_: Any, team: Any, index: Any, amount: Any) -> Any:
    """Returns what was there before."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [arguments[1]]), arguments[2], "seq_cst")

    return types.int64(team, types.int64, types.int64), build


_add_atomically: Any = intrinsic(_atomic_add)


@kernel
def meet(team: Array, size: int, meeting: int) -> bool:
    """Wait until every member has come to this meeting; the first is 1. Returns False if one never will."""
    if size > 1:
        _add_atomically(team, ARRIVED, 1)
        while _add_atomically(team, ARRIVED, 0) < size * meeting:
            if team[IS_ABANDONED]:
                return False
            _let_others_run()
    return True
