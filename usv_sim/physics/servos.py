"""Shafts, thrusts and angles following their orders, with a lag and a rate limit."""

import math

from usv_sim.physics.compiler import kernel
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import Record


@kernel
def _follow(servo: Record, value: float, order: float, duration: float) -> float:
    x = duration * servo.response
    gap = order - value
    change = clamp(gap * min(1.0, x / (1.0 + 0.5 * x)), -servo.rate * duration, servo.rate * duration)
    return order if abs(gap - change) <= 1e-9 * (servo.high - servo.low) else value + change


@kernel
def move_servos(model: Record, state: Record, duration: float) -> None:
    for i in range(model.servo_count):
        servo, moving = model.servos[i], state.servos[i]
        order = moving.forced if moving.has_failed else moving.order
        if moving.acting == order and moving.value == order:
            continue
        moving.acting = _follow(servo, moving.value, order, 0.5 * duration)
        moving.value = _follow(servo, moving.acting, order, 0.5 * duration)
        if servo.is_angle:
            moving.cos, moving.sin = math.cos(moving.acting), math.sin(moving.acting)
