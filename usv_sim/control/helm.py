"""Throttle and rudder levers to actuator orders, through each vessel's tables."""

from usv_sim.physics.compiler import entry, kernel
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import Array, Record


@kernel
def _look_up(lever: Record, position: float) -> float:
    row = 0
    while row < lever.rows - 2 and position > lever.levers[row + 1]:
        row += 1
    share = clamp((position - lever.levers[row]) / (lever.levers[row + 1] - lever.levers[row]), 0.0, 1.0)
    return (1.0 - share) * lever.orders[row] + share * lever.orders[row + 1]


@kernel
def _move(pilot: Record, intent: Record, state: Record, throttle: float, rudder: float) -> None:
    """NaN leaves a lever, and the actuators that only it moves, as they are."""
    moves_throttle, moves_rudder = throttle == throttle, rudder == rudder
    if moves_throttle:
        intent.throttle = throttle
    if moves_rudder:
        intent.rudder = rudder
    for i in range(len(pilot.levers)):
        lever = pilot.levers[i]
        if (moves_throttle and lever.throttle_share != 0.0) or (moves_rudder and lever.rudder_share != 0.0):
            position = lever.throttle_share * intent.throttle + lever.rudder_share * intent.rudder
            state.servos[i].order = _look_up(lever, position)


@entry
def move_levers(pilots: Array, intents: Array, states: Array, throttle: float, rudder: float) -> None:
    _move(pilots[states[0].kind], intents[0], states[0], throttle, rudder)


@entry
def move_many_levers(
    pilots: Array, intents: Array, states: Array, rows: Array, throttles: Array, rudders: Array
) -> None:
    for i in range(rows.size):
        state = states[rows[i]]
        _move(pilots[state.kind], intents[rows[i]], state, throttles[i], rudders[i])
