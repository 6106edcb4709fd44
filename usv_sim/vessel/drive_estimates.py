"""The actuators' figures that a vessel file leaves out, and the balance of thrust and resistance at top speed."""

import math

import numpy as np

from usv_sim.config.actuators import Propeller, Rudder, Steering, Thruster
from usv_sim.config.vessel import VesselFile
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import AIR_DENSITY, GRAVITY, MAX_PROPULSORS, MAX_RUDDERS
from usv_sim.vessel.estimates import calm_water_resistance, hull_beam, mmg_fullness
from usv_sim.vessel.hull import Hull
from usv_sim.vessel.propeller_curves import B4_70_ASTERN_RATIO, B4_70_KT, bollard_thrust, thrust_ahead
from usv_sim.vessel.roots import rising_root

_USUAL_FROUDE_NUMBER = 0.35
_LINEAR_SHARE = 0.2  # of an estimated resistance, at top speed


def _side(spec: VesselFile, name: str) -> float:
    """The y of an actuator that is placed by its name alone."""
    offset = (spec.beam - hull_beam(spec)) / 2 if spec.type == "catamaran" else 0.3 * spec.beam
    return -offset if name.startswith(("left", "port")) else offset if name.startswith(("right", "starboard")) else 0.0


def _estimate_steering(spec: VesselFile, name: str, steering: Steering) -> None:
    limit = min(steering.max_angle_deg, 45.0)
    steering.estimate(rate_deg=25 * math.sqrt(GRAVITY / spec.length), helm_deg=[(-1.0, -limit), (1.0, limit)])
    largest = max(abs(angle) for _, angle in steering.helm_deg)
    steering.estimate(max_angle_deg=largest)
    if largest > steering.max_angle_deg:
        raise ConfigError(f"actuators.{name}: helm_deg goes to {largest:g}, beyond max_angle_deg.")
    if steering.helm_deg[0][0] == 0:  # one side was measured, and the other is its mirror image
        steering.helm_deg = [(-lever, -angle) for lever, angle in steering.helm_deg[:0:-1]] + steering.helm_deg


def _estimate_propulsor(spec: VesselFile, name: str, propulsor: Propeller | Thruster) -> None:
    propulsor.estimate(diameter=0.7 * spec.draft, lag=0.25 * math.sqrt(spec.length / GRAVITY))
    depth = max(spec.draft - 0.52 * propulsor.diameter, 0.9 * propulsor.diameter)
    propulsor.estimate(position=((-0.5 if propulsor.steering else -0.42) * spec.length, _side(spec, name), depth))
    if propulsor.steering:
        _estimate_steering(spec, name, propulsor.steering)
    if isinstance(propulsor, Propeller):
        wake = 0.5 * spec.hull.block_coefficient - 0.05  # Taylor
        propulsor.estimate(
            kt=B4_70_KT, astern_ratio=B4_70_ASTERN_RATIO, wake=wake, wake_x=propulsor.position[0] / spec.length
        )
        propulsor.estimate(thrust_deduction=0.6 * min(propulsor.wake, 0.4))
        if propulsor.kt[0] <= 0:
            raise ConfigError(f"actuators.{name}: the first term of kt is the bollard K_T, and must be above 0.")


def _estimate_rudder(spec: VesselFile, name: str, rudder: Rudder) -> None:
    """The interactions are Yoshimura & Masumoto's (2011)."""
    rudder.estimate(span=0.8 * spec.draft, area=0.045 * spec.length * spec.draft / len(spec.rudders))
    rudder.estimate(position=(-0.48 * spec.length, _side(spec, name), 0.6 * spec.draft))
    _estimate_steering(spec, name, rudder)
    x, y, _ = rudder.position
    ahead = {
        other: propulsor.position[0]
        for other, propulsor in spec.propulsors.items()
        if not propulsor.steering
        and not propulsor.yaw_deg
        and 0 <= propulsor.position[0] - x < 0.2 * spec.length
        and abs(propulsor.position[1] - y) < propulsor.diameter / 2
    }
    rudder.estimate(behind=min(ahead, key=ahead.__getitem__, default="none"))
    if rudder.behind not in (*spec.propulsors, "none"):
        raise ConfigError(f"actuators.{name}: behind is '{rudder.behind}'; use {', '.join(spec.propulsors)} or none.")
    aspect, c = rudder.span**2 / rudder.area, mmg_fullness(spec)
    wake = min(getattr(spec.propulsors.get(rudder.behind or ""), "wake", 0.0), 0.45)
    rudder.estimate(
        lift_slope=6.13 * aspect / (aspect + 2.25),  # Fujii
        t_r=0.39,
        a_h=3.6 * c,
        x_h=-0.4,
        l_r=-0.9,
        gamma_positive=2.06 * c + 0.14,
        gamma_negative=2.06 * c + 0.14,
        epsilon=max(2.26 - 1.82 * (1 - wake), 0.9),
    )
    rudder.estimate(kappa=min(0.55 / rudder.epsilon, 1.0))


def order_limits(propulsor: Propeller | Thruster) -> tuple[float, float]:
    """Full astern and full ahead, in its own unit."""
    if isinstance(propulsor, Propeller):
        return -propulsor.max_astern_speed, propulsor.max_speed
    return -propulsor.max_astern_thrust, propulsor.max_thrust


def _estimate_limits(propulsor: Propeller | Thruster, ahead: float, astern: float | None = None) -> None:
    if isinstance(propulsor, Propeller):
        propulsor.estimate(max_speed=ahead)
        propulsor.estimate(max_astern_speed=0.8 * propulsor.max_speed if astern is None else astern)
    else:
        propulsor.estimate(max_thrust=ahead)
        propulsor.estimate(max_astern_thrust=0.6 * propulsor.max_thrust if astern is None else astern)


def _full_thrust(spec: VesselFile, speed: float) -> float:
    """Of the propulsors whose power is known so far."""
    known = [(item, order_limits(item)[1]) for item in spec.propulsors.values()]
    return sum(thrust_ahead(item, order, speed, spec.water_density) for item, order in known if not math.isnan(order))


def _air_drag(spec: VesselFile, speed: float) -> float:
    return 0.5 * AIR_DENSITY * spec.windage.front_area * spec.windage.bow * speed**2


def resistance(spec: VesselFile, speed: float) -> float:
    """Running straight in calm water and still air."""
    mmg = 0.5 * spec.water_density * spec.length * spec.draft * spec.mmg.r0 if spec.hull_model == "mmg" else 0.0
    return (spec.damping.linear.surge + (spec.damping.quadratic.surge + mmg) * speed) * speed + _air_drag(spec, speed)


def reachable_speed(spec: VesselFile) -> float:
    return rising_root(lambda speed: resistance(spec, speed) - _full_thrust(spec, speed), 0.0, 100.0)


def _estimate_resistance(spec: VesselFile, hull: Hull, power_is_known: bool) -> None:
    """Also the top speed. Of resistance, power and top speed, any two give the third."""
    linear, quadratic, is_mmg = spec.damping.linear, spec.damping.quadratic, spec.hull_model == "mmg"
    spec.estimate(top_speed=_USUAL_FROUDE_NUMBER * math.sqrt(GRAVITY * spec.length))
    if linear.given("surge") or quadratic.given("surge") or (is_mmg and spec.mmg.given("r0")):
        linear.estimate(surge=0.0)
        quadratic.estimate(surge=0.0)
        spec.mmg.estimate(r0=0.0)
        if power_is_known:
            spec.estimate(top_speed=reachable_speed(spec))
        return

    def spare_thrust(speed: float) -> float:
        return _full_thrust(spec, speed) - _air_drag(spec, speed)

    if power_is_known:
        spec.estimate(
            top_speed=rising_root(lambda u: calm_water_resistance(spec, hull, u) - spare_thrust(u), 0.0, 50.0)
        )
    speed = spec.top_speed
    total = spare_thrust(speed) if power_is_known else calm_water_resistance(spec, hull, speed)
    if total <= 0:
        raise ConfigError(f"top_speed is {speed:g} m/s, but the actuators have no thrust left at that speed.")
    square = (1 - _LINEAR_SHARE) * total / speed**2
    linear.estimate(surge=_LINEAR_SHARE * total / speed)
    quadratic.estimate(surge=0.0 if is_mmg else square)
    if is_mmg:
        spec.mmg.estimate(r0=square / (0.5 * spec.water_density * spec.length * spec.draft))


def _pushes_ahead(propulsor: Propeller | Thruster) -> bool:
    return abs(propulsor.yaw_deg) < 80


def _order_for(spec: VesselFile, propulsor: Propeller | Thruster, thrust: float, speed: float) -> float:
    most = 1e3 / propulsor.diameter if isinstance(propulsor, Propeller) else 10 * thrust
    return rising_root(lambda order: thrust_ahead(propulsor, order, speed, spec.water_density) - thrust, 0.0, most)


def _estimate_power(spec: VesselFile) -> None:
    """Share out the thrust that top speed needs. A side thruster gets a quarter of the resistance."""
    needed = resistance(spec, spec.top_speed)
    unknown = [item for item in spec.propulsors.values() if math.isnan(order_limits(item)[1])]
    share = max(needed - _full_thrust(spec, spec.top_speed), 0.1 * needed) / max(sum(map(_pushes_ahead, unknown)), 1)
    for propulsor in unknown:
        if _pushes_ahead(propulsor):
            _estimate_limits(propulsor, _order_for(spec, propulsor, share, spec.top_speed))
        else:
            order = _order_for(spec, propulsor.model_copy(update={"yaw_deg": 0.0}), needed / 4, 0.0)
            _estimate_limits(propulsor, order, order)


def estimate_drive(spec: VesselFile, hull: Hull) -> None:
    if len(spec.propulsors) > MAX_PROPULSORS or len(spec.rudders) > MAX_RUDDERS:
        raise ConfigError(
            f"a vessel may have up to {MAX_PROPULSORS} propellers and thrusters, and {MAX_RUDDERS} rudders."
        )
    for name, propulsor in spec.propulsors.items():
        _estimate_propulsor(spec, name, propulsor)
        orders = [order for _, order in propulsor.throttle] or [math.nan]
        _estimate_limits(propulsor, max(orders), -min(orders) if min(orders) < 0 else None)
    for name, rudder in spec.rudders.items():
        _estimate_rudder(spec, name, rudder)

    powers = [order_limits(item)[1] for item in spec.propulsors.values() if _pushes_ahead(item)]
    _estimate_resistance(spec, hull, power_is_known=bool(powers) and not np.isnan(powers).any())
    _estimate_power(spec)
    for name, propulsor in spec.propulsors.items():
        astern, ahead = order_limits(propulsor)
        propulsor.estimate(throttle=[(-1.0, astern), (0.0, 0.0), (1.0, ahead)])
        if propulsor.throttle[0][0] == 0:
            propulsor.throttle = [(-1.0, astern), *propulsor.throttle]
        if ahead <= 0 or not all(astern <= order <= ahead for _, order in propulsor.throttle):
            raise ConfigError(f"actuators.{name}: throttle must stay within its limits, {astern:g} to {ahead:g}.")


def _differential_turn_rate(spec: VesselFile) -> float:
    """What fixed propulsors can hold against the hull, at half speed."""
    moment = 0.0
    for item in spec.propulsors.values():
        yaw, (x, y, _) = math.radians(item.yaw_deg), item.position
        thrust = bollard_thrust(item, order_limits(item)[1], spec.water_density)
        moment += 0.5 * thrust * abs(x * math.sin(yaw) - y * math.cos(yaw))
    damping, scale = spec.damping, 0.5 * spec.water_density * spec.draft * spec.length**3
    linear = damping.linear.yaw - (0.5 * spec.top_speed * scale * spec.mmg.n_r if spec.hull_model == "mmg" else 0.0)
    quadratic = damping.quadratic.yaw + damping.crossflow * scale * spec.length / 32
    return rising_root(lambda rate: (linear + quadratic * rate) * rate - moment, 0.0, 100.0)


def estimate_gains(spec: VesselFile) -> None:
    """As quick as the hull's own time scale and its slowest actuator allow."""
    pace = spec.top_speed / spec.length
    steering = [*spec.rudders.values(), *(item.steering for item in spec.propulsors.values())]
    swing = max((min(s.max_angle_deg, 45) / s.rate_deg + s.lag for s in steering if s and s.automatic), default=0.0)
    lag = max((item.lag for item in spec.propulsors.values()), default=0.0)
    turn_rate = 0.5 * pace if swing else min(max(_differential_turn_rate(spec), 0.05 * pace), 0.5 * pace)
    gains = spec.autopilot
    gains.estimate(
        speed_gain=1 / (1.2 / pace + 3 * lag),
        turn_rate_gain=1 / (0.2 / pace + 0.25 * swing + (0 if swing else 2 * lag)),
        max_turn_rate_deg=math.degrees(turn_rate),
    )
    gains.estimate(heading_gain=gains.turn_rate_gain / 2.5)
    gains.estimate(lookahead=max(3 * spec.length, 2 * spec.top_speed / gains.heading_gain))
    spec.trials.estimate(speed=0.9 * spec.top_speed)
