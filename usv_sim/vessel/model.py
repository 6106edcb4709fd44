"""A vessel's resolved figures, packed into the record that the kernels read."""

import math
from typing import NamedTuple

import numpy as np

from usv_sim.config.actuators import Propeller, Rudder, Steering, Thruster
from usv_sim.config.section import Section
from usv_sim.config.vessel import VesselFile
from usv_sim.errors import ConfigError
from usv_sim.physics import layout
from usv_sim.physics.layout import GRAVITY, MODEL, Array, Record, blank, fill
from usv_sim.vessel.drive_estimates import order_limits
from usv_sim.vessel.hull import Hull
from usv_sim.vessel.hydrostatics import Loading
from usv_sim.vessel.propeller_curves import advance_limit, thrust_table

_INSTANT = 1e12  # 1/s
_WAKE_LAWS = {"constant": layout.CONSTANT_WAKE, "mmg": layout.MMG_WAKE, "exponential": layout.EXPONENTIAL_WAKE}
# The frequency of the stiffest contact, in units of sqrt(g / L): at 7 m, as hard as one 10 ms step can take.
_CONTACT_FREQUENCY = 125.0


class Servo(NamedTuple):
    """One thing that can be ordered."""

    name: str
    unit: str
    low: float
    high: float
    rate: float
    lag: float


def servos_of(spec: VesselFile) -> list[Servo]:
    def angle(name: str, steering: Steering) -> Servo:
        limit = math.radians(steering.max_angle_deg)
        return Servo(name, "rad", -limit, limit, math.radians(steering.rate_deg), steering.lag)

    servos = []
    for name, item in spec.actuators.items():
        if isinstance(item, Rudder):
            servos.append(angle(name, item))
            continue
        servos.append(
            Servo(name, "rev/s" if isinstance(item, Propeller) else "N", *order_limits(item), math.inf, item.lag)
        )
        if item.steering:
            if f"{name}_angle" in spec.actuators:
                raise ConfigError(f"actuators.{name}_angle: that name is taken by the steering of '{name}'.")
            servos.append(angle(f"{name}_angle", item.steering))
    return servos


def _copy(record: Record, section: Section) -> None:
    fill(record, **{name: getattr(section, name) for name in record.dtype.names})


def _pack_propulsor(record: Record, item: Propeller | Thruster) -> None:
    yaw, tilt = math.radians(item.yaw_deg), math.radians(item.tilt_deg)
    fill(record, position=item.position, diameter=item.diameter, efficiency=1.0)
    fill(record, yaw_cos=math.cos(yaw), yaw_sin=math.sin(yaw), tilt_cos=math.cos(tilt), tilt_sin=math.sin(tilt))
    if isinstance(item, Propeller):
        fill(
            record,
            is_propeller=True,
            efficiency=1 - item.thrust_deduction,
            wake=item.wake,
            wake_law=_WAKE_LAWS[item.wake_law],
            wake_x=item.wake_x,
            wake_c1=item.wake_c1,
            wake_c2_positive=item.wake_c2_positive,
            wake_c2_negative=item.wake_c2_negative,
            k0=item.kt[0],
            k1=item.kt[1],
            k2=item.kt[2],
            advance_limit=advance_limit(item),
            thrust_table=thrust_table(item),
        )


def _pack_rudder(record: Record, item: Rudder, spec: VesselFile) -> None:
    ahead = spec.propulsors.get(item.behind or "")
    fill(
        record,
        position=item.position,
        area=item.area,
        span=item.span,
        lift_slope=item.lift_slope,
        stall_sin=math.sin(math.radians(item.stall_deg)),
        drag_share=1 - item.t_r,
        hull_share=item.a_h,
        hull_x=item.x_h * spec.length,
        wake_ratio=item.epsilon,
        slipstream=item.kappa,
        slipstream_share=min(ahead.diameter / item.span, 1.0) if ahead else 0.0,
        inflow_x=item.l_r,
        straightening_positive=item.gamma_positive,
        straightening_negative=item.gamma_negative,
        propulsor=list(spec.propulsors).index(item.behind or "") if ahead else -1,
    )


def _pack_actuators(model: Record, spec: VesselFile) -> None:
    servos = servos_of(spec)
    index = {servo.name: i for i, servo in enumerate(servos)}
    fill(model, servo_count=len(servos), propulsor_count=len(spec.propulsors), rudder_count=len(spec.rudders))
    for record, servo in zip(model["servos"], servos, strict=False):
        response = 1 / servo.lag if servo.lag else _INSTANT
        fill(record, low=servo.low, high=servo.high, rate=servo.rate, response=response, is_angle=servo.unit == "rad")
    for record, (name, propulsor) in zip(model["propulsors"], spec.propulsors.items(), strict=False):
        _pack_propulsor(record, propulsor)
        fill(record, servo=index[name], steering_servo=index[f"{name}_angle"] if propulsor.steering else -1)
    for record, (name, rudder) in zip(model["rudders"], spec.rudders.items(), strict=False):
        _pack_rudder(record, rudder, spec)
        record["servo"] = index[name]


def _fastest(inverse_mass: Array, matrix: Array) -> float:
    return float(np.abs(np.linalg.eigvals(inverse_mass @ matrix)).max())


def _at_points(points: Array, weights: Array) -> Array:
    """The 6 by 6 matrix of springs, or dampers, that act alike in all directions at these points."""
    motions = np.concatenate([np.tile(np.eye(3), (len(points), 1, 1)), -np.cross(np.eye(3), points[:, None])], axis=2)
    return np.einsum("p,pki,pkj->ij", weights, motions, motions)


def _pack_shape(shape: Record, spec: VesselFile, points: Array, inverse_mass: Array) -> None:
    pendulum = math.sqrt(GRAVITY / spec.length)
    frequency = _CONTACT_FREQUENCY * pendulum
    shape["points"][: len(points)] = points
    fill(
        shape,
        count=len(points),
        half_size=[*np.abs(points[:, :2]).max(axis=0), points[:, 2].max()],
        top=points[:, 2].min(),
        radius=np.linalg.norm(points, axis=1).max(),
        # It depends on the vessel alone, not on the step, and is stable even with every point touching.
        stiffness=frequency**2 / _fastest(inverse_mass, _at_points(points, np.ones(len(points)))),
        rate=frequency / 1.5,
        stick_time=0.8 / frequency,
        soft_speed=0.06 * pendulum * spec.length,
        release_time=1 / pendulum,
    )


def _pack_rates(model: Record, spec: VesselFile, stiffness: Array) -> None:
    """Bound the fastest mode, as a constant plus a part that grows with speed."""
    inverse_mass, length, hull = model["inverse_mass"], spec.length, model["hull"]
    springs = np.zeros((6, 6))
    springs[2:5, 2:5] = stiffness
    model["rate"] = 2 * math.sqrt(_fastest(inverse_mass, springs)) + _fastest(inverse_mass, np.diag(hull["linear"]))

    mmg, crossflow = hull["mmg"], hull["crossflow"]
    lifting = [2 * mmg["r0"], 2 * crossflow - mmg["y_v"], 0, 0, 0, length**2 * (crossflow / 6 - mmg["n_r"])]
    dampers = np.diag(
        2 * hull["quadratic"] / [1, 1, 1, length, length, length] + hull["force_scale"] * np.array(lifting)
    )
    foils = [(item.position, item.area * item.lift_slope * (1 + item.a_h)) for item in spec.rudders.values()]
    foils += [(item.position, item.diameter**2) for item in spec.propulsors.values() if isinstance(item, Propeller)]
    if foils:
        places, areas = zip(*foils, strict=True)
        dampers += _at_points(np.array(places), spec.water_density * np.array(areas))
    added = model["added_mass"][:3]
    munk = math.sqrt(np.ptp(added) * np.diag(inverse_mass)[4:].max())
    model["rate_per_speed"] = _fastest(inverse_mass, dampers) + munk + 2 / length


def pack_model(spec: VesselFile, hull: Hull, loading: Loading, stiffness: Array) -> Array:
    """One MODEL record. `stiffness` is the hydrostatic one, in heave, roll and pitch."""
    models = blank(MODEL)
    model = models[0]
    inverse_mass = np.linalg.inv(loading.matrix() + np.diag(spec.added_mass.values()))
    fill(
        model,
        density=spec.water_density,
        length=spec.length,
        mass=loading.mass,
        wetting=2 * spec.water_density / loading.mass,
        center_of_gravity=loading.center,
        inertia=loading.inertia,
        added_mass=spec.added_mass.values(),
        inverse_mass=inverse_mass,
        cells=hull.cells[0],
        waterplane_x=hull.waterplane_x,
        waterplane_half_length=math.sqrt(3) * hull.waterplane_spread[0],
        waterplane_half_beam=math.sqrt(3) * hull.waterplane_spread[1],
        mean_draft=loading.mass / spec.water_density / hull.waterplane_area,
    )
    damping = spec.damping
    fill(
        model["hull"],
        force_scale=0.5 * spec.water_density * spec.length * spec.draft,
        has_mmg=spec.hull_model == "mmg",
        linear=damping.linear.values(),
        quadratic=damping.quadratic.values(),
        crossflow=damping.crossflow,
        height=damping.height,
        stern_lift=damping.stern_lift,
    )
    if spec.hull_model == "mmg":
        _copy(model["hull"]["mmg"], spec.mmg)
    _copy(model["windage"], spec.windage)
    _pack_actuators(model, spec)
    _pack_shape(model["shape"], spec, hull.points, inverse_mass)
    _pack_rates(model, spec, stiffness)
    return models
