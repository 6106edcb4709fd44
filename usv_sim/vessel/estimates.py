"""The hull's figures that a vessel file leaves out. Where no source is named, the formula is a rule of thumb."""

import math

import numpy as np

from usv_sim.config.vessel import VesselFile
from usv_sim.errors import ConfigError
from usv_sim.physics.layout import GRAVITY, HEAVE, PITCH, ROLL, SEA_ROUGHNESS, SURGE, SWAY, YAW, Array
from usv_sim.vessel.hull import Hull
from usv_sim.vessel.lines import Mesh
from usv_sim.vessel.plausibility import check_proportions

USUAL_BLOCK = {"monohull": 0.45, "catamaran": 0.55, "barge": 1.0}
# The ships that Yoshimura & Masumoto (2011) fitted their derivatives to.
MMG_RANGES = {"length/beam": (2.6, 7.1), "draft/beam": (0.25, 0.46), "block coefficient": (0.51, 0.65)}


def hull_beam(spec: VesselFile) -> float:
    """Of one hull."""
    return spec.hull.pontoon_beam if spec.type == "catamaran" else spec.beam


def estimate_dimensions(spec: VesselFile) -> None:
    """What drawing the hull needs."""
    check_proportions(spec)
    if not spec.given("beam"):
        raise ConfigError("'beam' is required, unless the hull is a mesh.")
    length, volume, is_catamaran = spec.length, spec.mass / spec.water_density, spec.type == "catamaran"
    block = spec.hull.block_coefficient if spec.hull.given("block_coefficient") else USUAL_BLOCK[spec.type]
    if is_catamaran:
        width = (
            volume / (2 * block * length * spec.draft) if spec.given("draft") else math.sqrt(volume / block / length)
        )
        spec.hull.estimate(pontoon_beam=min(width, 0.4 * spec.beam))
        if spec.hull.pontoon_beam >= spec.beam / 2:
            raise ConfigError(f"hull.pontoon_beam must be less than half of beam, which is {spec.beam:g} m overall.")
    plan = length * hull_beam(spec) * spec.hull_count
    spec.estimate(draft=volume / (block * plan))
    spec.estimate(freeboard=min(0.13 * length**0.8, (0.9 if is_catamaran else 0.45) * hull_beam(spec)))
    spec.hull.estimate(
        block_coefficient=min(volume / (plan * spec.draft), 1.0),
        buoyancy_x=spec.center_of_gravity[0] if spec.given("center_of_gravity") else -0.04 * length,
        transom=0.5 if is_catamaran else 0.8,
        sheer=0.0 if spec.type == "barge" else 0.3 * spec.freeboard,
    )


def measure_dimensions(spec: VesselFile, mesh: Mesh, hull: Hull) -> None:
    """The same figures, for a hull that is a mesh."""
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    spec.estimate(beam=float(high[1] - low[1]), draft=float(high[2]), freeboard=hull.deck_height)
    if spec.type == "catamaran":
        spec.hull.estimate(pontoon_beam=hull.waterplane_area / (2 * 0.8 * spec.length))
    block = hull.volume / (spec.length * hull_beam(spec) * spec.hull_count * spec.draft)
    spec.hull.estimate(block_coefficient=min(block, 1.0))


def estimate_masses(spec: VesselFile, hull: Hull) -> None:
    length, density, draft = spec.length, spec.water_density, spec.draft
    along, across = hull.waterplane_spread
    # Over the centre of buoyancy, so that it floats level, and low enough for a GM of a tenth of the beam.
    metacenter = hull.center_of_buoyancy[2] - hull.waterplane_area * across**2 / hull.volume
    height = max(draft - 0.55 * (draft + spec.freeboard), metacenter + 0.1 * spec.beam, -0.08 * spec.beam)
    spec.estimate(
        center_of_gravity=(float(hull.center_of_buoyancy[0]), 0.0, float(height)),
        gyration=(0.38 * spec.beam, 0.25 * length, math.hypot(0.25 * length, 0.2 * spec.beam)),
        hull_model="mmg"
        if spec.given("mmg") or (spec.type == "monohull" and not spec.damping.linear.given("sway"))
        else "damping",
    )
    # Strip theory: a plate as deep as the draft in sway, and as wide as the waterline in heave.
    sway = math.pi / 2 * density * draft**2 * length * spec.hull_count * (0.4 + 0.75 * spec.hull.block_coefficient)
    heave = 0.8 * math.pi / 8 * density * hull.waterplane_area**2 / (length * spec.hull_count)
    spec.added_mass.estimate(
        surge=2.7 * density * hull.volume ** (5 / 3) / length**2,  # Söding
        sway=sway,
        heave=heave,
        roll=heave * across**2 * (1.0 if spec.type == "catamaran" else 0.25),
        pitch=0.8 * heave * along**2,
        yaw=sway * length**2 / 20,
    )


def estimate_windage(spec: VesselFile) -> None:
    """The hull and a small deckhouse, with the coefficients of Blendermann's speed boat."""
    windage = spec.windage
    windage.estimate(front_area=1.5 * spec.beam * spec.freeboard, side_area=1.3 * spec.length * spec.freeboard)
    height = windage.side_area / spec.length
    windage.estimate(
        center_x=0.0, center_height=0.6 * height, transverse=0.9, bow=0.55, stern=0.6, cross_force=0.6, heel=1.1
    )
    spec.appearance.estimate(helm_eye=(0.12 * spec.length, 0.0, -spec.freeboard - 0.2 * spec.length))
    # The logarithmic wind profile, from 10 m down to the hull's mean height.
    windage.estimate(exposure=math.log1p(height / SEA_ROUGHNESS) / math.log1p(10 / SEA_ROUGHNESS))


def calm_water_resistance(spec: VesselFile, hull: Hull, speed: float) -> float:
    """ITTC 1957 friction with a form factor, and wave making that levels off past the hump."""
    wetted_area = 1.7 * spec.length * spec.draft * spec.hull_count + hull.volume / spec.draft  # Denny-Mumford
    friction = 0.075 / (math.log10(max(speed * spec.length / 1.2e-6, 1e4)) - 2) ** 2
    slenderness = spec.length / (hull.volume / spec.hull_count) ** (1 / 3)
    hump = (speed / math.sqrt(GRAVITY * spec.length) / 0.5) ** 4
    waves = spec.mass * GRAVITY * 0.09 * (5 / slenderness) ** 1.5 * hump / (1 + hump)
    form = 1.1 + 0.5 * spec.hull.block_coefficient**2
    return 0.5 * spec.water_density * wetted_area * speed**2 * friction * form + waves


def mmg_ratios(spec: VesselFile) -> dict[str, float]:
    values = (spec.length / hull_beam(spec), spec.draft / hull_beam(spec), spec.hull.block_coefficient)
    return dict(zip(MMG_RANGES, values, strict=True))


def mmg_fullness(spec: VesselFile) -> float:
    """C_b B / L, kept to where the regressions on it give sane values."""
    return float(np.clip(spec.hull.block_coefficient * hull_beam(spec) / spec.length, 0.05, 0.2))


def _estimate_mmg(spec: VesselFile) -> None:
    """Yoshimura & Masumoto (2011)."""
    length, mmg, c = spec.length, spec.mmg, mmg_fullness(spec)
    aspect = min(2 * spec.draft / length, 0.35)
    slimness = float(np.clip(length / hull_beam(spec), *MMG_RANGES["length/beam"]))
    block = float(np.clip(spec.hull.block_coefficient, 0.4, 0.85))
    mass_scale = 0.5 * spec.water_density * length**2 * spec.draft
    m_x, m_y = spec.added_mass.surge / mass_scale, spec.added_mass.sway / mass_scale
    mmg.estimate(
        x_vv=1.15 * c - 0.18,
        x_vr=1.91 * c - 0.08 - m_y,
        x_rr=0.008 - 0.085 * c - spec.center_of_gravity[0] / length * m_y,
        x_vvvv=1.1 - 6.68 * c,
        y_v=-(math.pi * aspect / 2 + 1.4 * c),
        y_r=m_x + 0.5 * c,
        y_vvv=-(0.185 * slimness + 0.48),
        y_vvr=-0.75,
        y_vrr=-(0.26 * (1 - block) * slimness + 0.11),
        y_rrr=-0.051,
        n_v=-aspect,
        n_r=aspect**2 - 0.54 * aspect,
        n_vvv=0.69 * block - 0.66,
        n_vvr=1.55 * c - 0.76,
        n_vrr=0.098 - 0.075 * (1 - block) * slimness,
        n_rrr=0.25 * c - 0.056,
    )
    # Cross-flow drag takes over part of each linear term, in about the shares that fit KVLCC2.
    mmg.estimate(
        astern_r0=1.3 * mmg.r0, slow_y_v=0.5 * mmg.y_v, slow_y_r=mmg.y_r, slow_n_v=mmg.n_v, slow_n_r=0.75 * mmg.n_r
    )


def estimate_damping(spec: VesselFile, masses: Array, stiffness: Array) -> None:
    """All but surge. `masses` is the diagonal of the mass matrix; `stiffness` is in heave, roll and pitch."""
    damping, speed, added = spec.damping, spec.top_speed, spec.added_mass
    critical = 2 * np.sqrt(np.diag(stiffness) * masses[[HEAVE, ROLL, PITCH]])
    # At planing speeds the stern's lift also damps pitch, without which the hull porpoises and leaps.
    stern_damping = max(speed - math.sqrt(GRAVITY * spec.length), 0.0) * added.heave * spec.length / 4
    roll_share = 0.2 if spec.type == "catamaran" else 0.08
    damping.linear.estimate(
        heave=0.2 * critical[0], roll=roll_share * critical[1], pitch=0.2 * critical[2] + stern_damping
    )
    damping.quadratic.estimate(
        sway=0.0, heave=0.5 * stiffness[0, 0] / GRAVITY, roll=0.4 * masses[ROLL], pitch=0.4 * masses[PITCH], yaw=0.0
    )
    munk_share = 0.4 * min(max(1.8 - speed / math.sqrt(GRAVITY * spec.length), 0.0), 1.0)
    damping.estimate(
        crossflow=0.0 if spec.hull_model == "damping" and damping.quadratic.given("sway", "yaw") else 1.0,
        height=spec.draft / 2,
        # At speed the Munk moment in pitch would overturn the hull. A real fast hull is held by the lift of its stern.
        stern_lift=max(0.0, added.heave - added.surge - munk_share * stiffness[2, 2] / speed**2),
    )
    rate = 0.03 * math.sqrt(GRAVITY / spec.length)
    if spec.hull_model == "mmg":
        _estimate_mmg(spec)
        # Published derivatives are complete as they are. Ours get a little more, so that a drift dies away.
        rate *= not spec.mmg.given("y_v", "n_r")
    else:
        # Enough for the hull to hold its course against the Munk moment, up to its top speed.
        munk = max(added.sway - added.surge, 0.0) * masses[SURGE] / (masses[SWAY] * masses[YAW])
        rate = max(rate, 0.55 * speed * math.sqrt(munk))
    damping.linear.estimate(sway=4 * rate * masses[SWAY], yaw=rate * masses[YAW])
