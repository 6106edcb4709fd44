"""A vessel with every figure resolved, ready to sail."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from usv_sim.config.actuators import Propeller
from usv_sim.config.files import Source
from usv_sim.config.scenario import Scenario, VesselEntry
from usv_sim.config.section import scaled
from usv_sim.config.vessel import Payload, VesselFile, read_vessel
from usv_sim.errors import ConfigError
from usv_sim.physics.attitude import down_in_body
from usv_sim.physics.layout import GRAVITY, Array
from usv_sim.vessel import drive_estimates, estimates
from usv_sim.vessel.hull import Hull, measure_hull
from usv_sim.vessel.hydrostatics import Floating, Loading
from usv_sim.vessel.lines import LEAST_BLOCK, draw_hull
from usv_sim.vessel.mesh_file import read_hull
from usv_sim.vessel.model import Servo, pack_model, servos_of
from usv_sim.vessel.mounts import estimate_mounts
from usv_sim.vessel.propeller_curves import bollard_thrust

PLANING_FROUDE_NUMBER = 0.6


@dataclass(frozen=True)
class Design:
    label: str  # its file
    spec: VesselFile  # estimated and scaled
    hull: Hull
    floating: Floating
    rest_pose: Array  # depth of the origin, roll and pitch, with its payloads
    model: Array  # one MODEL record
    servos: list[Servo]
    cautions: list[str]  # where the estimates are outside what they hold for

    @cached_property
    def depths(self) -> Array:
        """Of the hull's points, floating at rest as loaded."""
        depth, roll, pitch = self.rest_pose
        return depth + self.hull.points @ down_in_body(roll, pitch)

    @cached_property
    def draft(self) -> float:
        return float(self.depths.max())

    def order_for_thrust(self, name: str, thrust: float) -> float:
        """A thruster's order is its thrust. A propeller's is the shaft speed that gives that thrust at rest."""
        propulsor = self.spec.propulsors[name]
        if not isinstance(propulsor, Propeller):
            return thrust
        at_one_rev = bollard_thrust(propulsor, 1.0, self.spec.water_density)
        return math.copysign(
            math.sqrt(abs(thrust) / at_one_rev / (propulsor.astern_ratio if thrust < 0 else 1)), thrust
        )


def _shape(spec: VesselFile) -> Hull:
    if spec.hull.mesh is None:
        estimates.estimate_dimensions(spec)
        return measure_hull(draw_hull(spec))
    mesh = read_hull(spec, spec.hull.mesh)
    hull = measure_hull(mesh)
    if not spec.given("type") and hull.waterplane_spread[1] > 0.36 * np.ptp(mesh.vertices[:, 1]):
        raise ConfigError("the mesh seems to have two hulls. Say 'type: catamaran', or 'type: monohull' if it is one.")
    estimates.measure_dimensions(spec, mesh, hull)
    return hull


def _afloat(spec: VesselFile, hull: Hull) -> tuple[Loading, Floating, Array]:
    loading = Loading.of(spec)
    floating = Floating(hull, loading, spec.water_density)
    return loading, floating, floating.rest_pose()


def _cautions(spec: VesselFile, hull: Hull) -> Iterator[str]:
    froude = spec.top_speed / math.sqrt(GRAVITY * spec.length)
    if froude > PLANING_FROUDE_NUMBER and spec.type != "catamaran":
        yield (
            f"Planing is not modelled. Above Froude number {PLANING_FROUDE_NUMBER}, which is "
            f"{spec.top_speed / froude * PLANING_FROUDE_NUMBER:.1f} m/s for this length, trim, resistance and turning "
            f"are those of a displacement hull. top_speed is at {froude:.2f}."
        )
    if spec.hull_model == "mmg" and not spec.mmg.given("y_v", "n_r"):
        for name, value in estimates.mmg_ratios(spec).items():
            low, high = estimates.MMG_RANGES[name]
            if not low <= value <= high:
                yield f"The MMG estimates are outside their range: {name} is {value:.2f}, not {low} to {high}."
    if spec.type != "barge" and not spec.hull.mesh and spec.hull.block_coefficient < LEAST_BLOCK:
        yield "The mass is too small for a hull of this draft, so the draft is taken to be that of a keel or a skeg."
    displaced = hull.volume * spec.water_density
    if abs(displaced / spec.mass - 1) > 0.05 and not spec.payloads:
        yield f"At a draft of {spec.draft:.3g} m the hull displaces {displaced:,.4g} kg, so it floats at another."
    if spec.propulsors and abs((reached := drive_estimates.reachable_speed(spec)) / spec.top_speed - 1) > 0.05:
        yield f"top_speed is {spec.top_speed:.3g} m/s, but the given thrust and resistance make {reached:.3g} m/s."


def load_design(source: Source, folder: Path = Path(), scale: float = 1.0, payloads: Sequence[Payload] = ()) -> Design:
    """`scale` multiplies the file's own. `payloads` add to the file's, and are scaled with the boat."""
    spec, label = read_vessel(source, folder)
    spec.payloads += [payload.model_copy() for payload in payloads]
    try:
        hull = _shape(spec)
        estimates.estimate_masses(spec, hull)
        estimates.estimate_windage(spec)
        estimate_mounts(spec)
        loading, floating, pose = _afloat(spec, hull)
        drive_estimates.estimate_drive(spec, hull)
        masses = np.diag(loading.matrix()) + spec.added_mass.values()
        estimates.estimate_damping(spec, masses, floating.stiffness(pose))
        drive_estimates.estimate_gains(spec)
        cautions = list(_cautions(spec, hull))

        # Estimating first and scaling afterwards keeps the boats exactly similar, though friction would not be.
        scale *= spec.scale
        if scale != 1.0:
            spec, hull = scaled(spec, scale), hull.scaled(scale)
            spec.scale = scale
            loading, floating, pose = _afloat(spec, hull)
        model = pack_model(spec, hull, loading, floating.stiffness(pose))
        return Design(label, spec, hull, floating, pose, model, servos_of(spec), cautions)
    except ConfigError as error:
        raise ConfigError(f"{label}: {error}") from None


def design_key(scenario: Scenario, entry: VesselEntry) -> str:
    """Equal for vessels that are alike."""
    return repr((entry.model, entry.scale * scenario.scale, entry.payloads, scenario.folder))


def design_of(scenario: Scenario, entry: VesselEntry) -> Design:
    return load_design(entry.model, scenario.folder, entry.scale * scenario.scale, entry.payloads)


def load_designs(scenario: Scenario) -> dict[str, Design]:
    """By vessel name. Vessels that are alike share one."""
    keys = {name: design_key(scenario, entry) for name, entry in scenario.vessels.items()}
    kinds = {key: scenario.vessels[name] for name, key in keys.items()}
    designs = {key: design_of(scenario, entry) for key, entry in kinds.items()}
    return {name: designs[key] for name, key in keys.items()}
