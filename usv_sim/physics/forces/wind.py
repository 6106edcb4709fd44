"""Wind loads after Blendermann (1994)."""

import math

from usv_sim.physics.compiler import kernel
from usv_sim.physics.layout import AIR_DENSITY, Record, Vector6
from usv_sim.physics.trig import angle_of


@kernel
def wind_force(windage: Record, length: float, u: float, v: float) -> Vector6:
    """`u` and `v` are the boat's velocity through the air, in body axes. The areas are those of the upright boat."""
    square = u * u + v * v + 1e-100
    speed = math.sqrt(square)
    along = (windage.bow if u >= 0.0 else windage.stern) * windage.front_area
    across = windage.transverse * windage.side_area
    # Drag is highest on the quarters. This is q / (Delta speed), with sin(2 gamma) = 2 u v / speed².
    quartering = 2.0 * windage.cross_force * (across - along) * (u * v) ** 2
    pressure = 0.5 * AIR_DENSITY * speed * across * square**2 / (across * square**2 - quartering + 1e-300)
    side = -pressure * across * v
    arm = windage.center_x + 0.18 * length * angle_of(abs(v), u, speed)
    return -pressure * along * u, side, 0.0, windage.heel * windage.center_height * side, 0.0, arm * side
