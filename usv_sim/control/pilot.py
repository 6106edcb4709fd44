"""A vessel's helm mixing and thrust allocation, worked out from where its actuators are."""

import math

import numpy as np

from usv_sim.config.actuators import Propeller, Steering, Thruster
from usv_sim.control.layout import PILOT
from usv_sim.physics.layout import SURGE, SWAY, YAW, Array, Record, blank, fill
from usv_sim.vessel.design import Design
from usv_sim.vessel.drive_estimates import order_limits
from usv_sim.vessel.propeller_curves import bollard_thrust

# A layout whose weakest direction is below this share of its strongest cannot push that way.
_WEAKEST = 0.02


def _full_thrust(design: Design, propulsor: Propeller | Thruster) -> float:
    return bollard_thrust(propulsor, order_limits(propulsor)[1], design.spec.water_density)


def _effects(design: Design, least_angle_deg: float) -> Array:
    """X, Y and N / L from each propulsor's full thrust along its mount and, if it steers that far, across it."""
    effects = np.zeros((len(design.spec.propulsors), 2, 3))
    for effect, propulsor in zip(effects, design.spec.propulsors.values(), strict=True):
        yaw, steering = math.radians(propulsor.yaw_deg), propulsor.steering
        steers = bool(steering and steering.automatic and steering.max_angle_deg >= least_angle_deg)
        effect[:, :2] = [[math.cos(yaw), math.sin(yaw)], [steers * math.sin(yaw), -steers * math.cos(yaw)]]
        effect[:, 2] = (
            propulsor.position[0] * effect[:, 1] - propulsor.position[1] * effect[:, 0]
        ) / design.spec.length
        effect *= _full_thrust(design, propulsor)
    return effects.reshape(-1, 3)


def _rank(effects: Array) -> int:
    strengths = np.linalg.svd(effects, compute_uv=False)
    return int((strengths > _WEAKEST * strengths.max(initial=0)).sum())


def _pack_drives(pilot: Record, design: Design) -> None:
    """Least squares, with each propulsor weighted by its strength."""
    spec, effects = design.spec, _effects(design, 0.0)
    pilot["can_sway"] = _rank(_effects(design, 85.0)) == 3
    wanted = [1, pilot["can_sway"], 1]
    shares = np.linalg.pinv(effects.T * np.array(wanted)[:, None], rcond=_WEAKEST).reshape(-1, 2, 3) / [
        1,
        1,
        spec.length,
    ]
    for drive, share, propulsor in zip(pilot["drives"], shares, spec.propulsors.values(), strict=False):
        ahead = bollard_thrust(propulsor, 1.0, spec.water_density)
        fill(
            drive,
            allocation=share * _full_thrust(design, propulsor),
            ahead=ahead,
            astern=ahead * getattr(propulsor, "astern_ratio", 1.0),
            steers=bool(propulsor.steering and propulsor.steering.automatic),
        )
    if spec.rudders and _rank(effects[:, ::2]) < 2:
        pilot["kick_thrust"] = 0.35 * effects[:, 0].sum()


def _pack_levers(pilot: Record, design: Design) -> None:
    spec = design.spec
    levers = dict(zip((servo.name for servo in design.servos), pilot["levers"], strict=False))

    def connect(name: str, table: Array, throttle: float, rudder: float) -> None:
        fill(levers[name], throttle_share=throttle, rudder_share=rudder, rows=len(table))
        levers[name]["levers"][: len(table)], levers[name]["orders"][: len(table)] = table.T

    def connect_steering(name: str, steering: Steering, x: float) -> None:
        # At the bow, the same angle turns the boat the other way.
        connect(name, np.array(steering.helm_deg) * [1, math.pi / 180], 0.0, steering.automatic * (1 if x <= 0 else -1))

    steered = [*spec.rudders.values(), *(item.steering for item in spec.propulsors.values() if item.steering)]
    mixes = not any(steering.automatic for steering in steered)
    # Without anything to steer, the rudder lever shares out thrust so as to turn.
    shares = pilot["drives"]["allocation"][: len(spec.propulsors), 0, ::2]
    strengths = [_full_thrust(design, item) for item in spec.propulsors.values()]
    shares = shares / np.reshape(strengths, (-1, 1))
    largest = np.abs(shares).max(axis=0, initial=1e-300)
    for (name, propulsor), (ahead, turning) in zip(spec.propulsors.items(), (shares / largest).round(6), strict=True):
        pushes = np.sign(round(math.cos(math.radians(propulsor.yaw_deg)), 1))
        connect(name, np.array(propulsor.throttle), ahead if mixes and turning else pushes, turning * mixes)
        if propulsor.steering:
            connect_steering(f"{name}_angle", propulsor.steering, propulsor.position[0])
    for name, rudder in spec.rudders.items():
        connect_steering(name, rudder, rudder.position[0])


def pack_pilot(design: Design, step: float) -> Array:
    """One PILOT record."""
    pilots = blank(PILOT)
    spec, gains = design.spec, design.spec.autopilot
    rudder_lift = sum(rudder.area * rudder.lift_slope for rudder in spec.rudders.values())
    fill(
        pilots[0],
        speed_gain=gains.speed_gain,
        heading_gain=gains.heading_gain,
        turn_rate_gain=gains.turn_rate_gain,
        max_turn_rate=math.radians(gains.max_turn_rate_deg),
        lookahead=gains.lookahead,
        top_speed=spec.top_speed,
        interval=max(1, int(0.1 / max(gains.turn_rate_gain, 3 * gains.speed_gain) / step + 1e-6)),
        masses=1 / np.diag(design.model["inverse_mass"][0])[[SURGE, SWAY, YAW]],
        weak_rudder=0.25 * spec.water_density * rudder_lift * spec.length * (0.07 * spec.top_speed) ** 2,
    )
    _pack_drives(pilots[0], design)
    _pack_levers(pilots[0], design)
    return pilots
