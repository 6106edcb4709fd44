"""A wanted X, Y and N to actuator orders, within their limits. Turning comes first.

Orders are found as changes from what each actuator delivers now, so the rough models here leave no steady error.
"""

import math

from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import clamp, dot, vector
from usv_sim.physics.layout import Record, Vector2, Vector3


@kernel
def delivered(model: Record, state: Record) -> Vector3:
    """X, Y and N of the propulsors, and N of the rudders, during the last step."""
    x = y = n = 0.0
    for i in range(model.propulsor_count):
        working, position = state.propulsors[i], model.propulsors[i].position
        x += working.thrust * working.forward
        y += working.thrust * working.starboard
        n += working.thrust * (position[0] * working.starboard - position[1] * working.forward)
    for i in range(model.rudder_count):
        n += state.rudders[i].moment
    return x, y, n


@kernel
def order_rudders(model: Record, pilot: Record, state: Record, moment: float) -> float:
    """Returns the part of the moment that they cannot give."""
    slope = amidships = 0.0
    for i in range(model.rudder_count):
        working, servo = state.rudders[i], model.rudders[i].servo
        amidships += working.moment - working.moment_per_angle * state.servos[servo].value
        slope += working.moment_per_angle * pilot.levers[servo].rudder_share
    angle = slope * (moment - amidships) / (slope * slope + pilot.weak_rudder**2 + 1e-300)
    for i in range(model.rudder_count):
        servo = model.rudders[i].servo
        order = clamp(angle * pilot.levers[servo].rudder_share, model.servos[servo].low, model.servos[servo].high)
        state.servos[servo].order = order
        moment -= state.rudders[i].moment_per_angle * order
    return moment - amidships


@kernel
def _bollard_thrust(propulsor: Record, drive: Record, order: float) -> float:
    return order * abs(order) * (drive.ahead if order > 0.0 else drive.astern) if propulsor.is_propeller else order


@kernel
def _thrust_range(model: Record, pilot: Record, state: Record, i: int) -> Vector3:
    """The least and the most thrust to be had now, and how far the thrust falls short of the bollard thrust."""
    propulsor, drive = model.propulsors[i], pilot.drives[i]
    servo = model.servos[propulsor.servo]
    loss = _bollard_thrust(propulsor, drive, state.servos[propulsor.servo].acting) - state.propulsors[i].thrust
    return (
        _bollard_thrust(propulsor, drive, servo.low) - loss,
        _bollard_thrust(propulsor, drive, servo.high) - loss,
        loss,
    )


@kernel
def _share(drive: Record, wrench: Vector3) -> Vector2:
    return dot(vector(drive.allocation[0]), wrench), dot(vector(drive.allocation[1]), wrench)


@kernel
def _room(start: Vector2, change: Vector2, low: float, high: float, steers: bool) -> float:
    """How much of a change of force, up to all of it, stays within the limits."""
    if steers:
        size, along = change[0] ** 2 + change[1] ** 2 + 1e-100, start[0] * change[0] + start[1] * change[1]
        spare = max(high * high - start[0] ** 2 - start[1] ** 2, 0.0)
        return clamp((math.sqrt(along * along + size * spare) - along) / size, 0.0, 1.0) if size > 1e-50 else 1.0
    if abs(change[0]) < 1e-9 * (high - low):
        return 1.0
    return clamp(((high if change[0] > 0.0 else low) - start[0]) / change[0], 0.0, 1.0)


@kernel
def _aim(model: Record, state: Record, servo: int, force: Vector2, low: float, high: float) -> float:
    """Turn a steerable propulsor towards a force, or away from it to run astern. Returns the thrust to ask for."""
    limit, now = model.servos[servo].high, state.servos[servo]
    size = math.hypot(force[0], force[1])
    angle = math.atan2(force[1], force[0])
    reverse = angle - math.copysign(math.pi, angle)
    reaches = abs(angle) <= limit
    quicker_astern = abs(reverse) <= limit and size <= -low and abs(reverse - now.value) < abs(angle - now.value)
    if quicker_astern or (not reaches and abs(angle) > 0.6 * math.pi and low < 0.0):
        angle, size = reverse, -size
    # A tiny force is not worth a swing.
    eagerness = min(1.0, abs(size) / (0.01 * abs(high) + 1e-100))
    now.order = now.value + eagerness * (clamp(angle, -limit, limit) - now.value)
    return size * max(math.cos(now.order - now.value), 0.0)


@kernel
def order_propulsors(model: Record, pilot: Record, state: Record, wrench: Vector3) -> None:
    turning = moving = 1.0
    for i in range(model.propulsor_count):
        low, high, _ = _thrust_range(model, pilot, state, i)
        drive = pilot.drives[i]
        # Thrust astern is the weaker, so turning with all there is would also drive the boat ahead. That is allowed
        # as far as it is wanted, and a little for a thruster that cannot reverse at all.
        low = clamp(low - _share(drive, (max(wrench[0], 0.0), 0.0, 0.0))[0], -high, -0.25 * high)
        turning = min(turning, _room((0.0, 0.0), _share(drive, (0.0, 0.0, wrench[2])), low, high, drive.steers))
    for i in range(model.propulsor_count):
        low, high, _ = _thrust_range(model, pilot, state, i)
        drive = pilot.drives[i]
        start, change = _share(drive, (0.0, 0.0, turning * wrench[2])), _share(drive, (wrench[0], wrench[1], 0.0))
        moving = min(moving, _room(start, change, low, high, drive.steers))

    for i in range(model.propulsor_count):
        propulsor, drive = model.propulsors[i], pilot.drives[i]
        low, high, loss = _thrust_range(model, pilot, state, i)
        force = _share(drive, (moving * wrench[0], moving * wrench[1], turning * wrench[2]))
        order = loss + (_aim(model, state, propulsor.steering_servo, force, low, high) if drive.steers else force[0])
        if propulsor.is_propeller:
            order = math.sqrt(order / drive.ahead) if order > 0.0 else -math.sqrt(-order / drive.astern)
        servo = model.servos[propulsor.servo]
        state.servos[propulsor.servo].order = clamp(order, servo.low, servo.high)
