"""How a loaded hull floats in calm water, by the same cells that the step uses."""

import math
from dataclasses import dataclass

import numpy as np

from usv_sim.config.vessel import VesselFile
from usv_sim.errors import ConfigError
from usv_sim.physics.attitude import down_in_body
from usv_sim.physics.forces.buoyancy import displacement
from usv_sim.physics.layout import GRAVITY, Array
from usv_sim.vessel.hull import Hull
from usv_sim.vessel.roots import rising_root


@dataclass(frozen=True)
class Loading:
    """The vessel with its payloads."""

    mass: float
    center: Array
    inertia: Array  # about the origin

    @classmethod
    def of(cls, spec: VesselFile) -> "Loading":
        masses = np.array([spec.mass, *(payload.mass for payload in spec.payloads)])
        places = np.array([spec.center_of_gravity, *(payload.position for payload in spec.payloads)])
        spread = places.T * masses @ places
        inertia = spec.mass * np.diag(np.square(spec.gyration)) + np.trace(spread) * np.eye(3) - spread
        return cls(float(masses.sum()), masses @ places / masses.sum(), inertia)

    def matrix(self) -> Array:
        lever = np.cross(np.eye(3), self.mass * self.center)
        return np.block([[self.mass * np.eye(3), -lever], [lever, self.inertia]])


class Floating:
    """A pose here is the origin's depth, the roll and the pitch."""

    def __init__(self, hull: Hull, loading: Loading, density: float) -> None:
        self._hull, self._loading, self._density = hull, loading, density
        self._size = np.ptp(hull.mesh.vertices, axis=0)
        capacity = hull.whole_volume * density
        if loading.mass >= 0.99 * capacity:
            raise ConfigError(
                f"mass is {loading.mass:,.6g} kg with payloads, but the hull displaces only {capacity:,.6g} kg when "
                "fully under, so it would sink.\nReduce the mass or enlarge the hull."
            )
        # Small enough for a derivative, and large against the cells' single precision.
        self._nudges = 2e-3 * hull.volume / hull.waterplane_area * np.array([1, 2 / self._size[1], 2 / self._size[0]])

    def restoring(self, pose: Array) -> Array:
        """The net upward force, and the moments that oppose roll and pitch."""
        depth, roll, pitch = pose
        down = down_in_body(roll, pitch)
        volume, moment = displacement(self._hull.cells, float(depth), down)
        x, y, z = self._density * np.array(moment) - self._loading.mass * self._loading.center
        pitching = -x * math.cos(pitch) - (y * math.sin(roll) + z * math.cos(roll)) * math.sin(pitch)
        return GRAVITY * np.array([self._density * volume - self._loading.mass, y * down[2] - z * down[1], pitching])

    def stiffness(self, pose: Array) -> Array:
        changes = [self.restoring(pose + step) - self.restoring(pose - step) for step in np.diag(self._nudges)]
        return np.transpose(changes) / (2 * self._nudges)

    def _level_depth(self, roll: float) -> float:
        reach = float(np.linalg.norm(self._size))
        return rising_root(lambda depth: self.restoring(np.array([depth, roll, 0.0]))[0], -reach, reach)

    def _balanced(self, roll: float, free: list[int]) -> Array:
        pose = np.array([self._level_depth(roll), roll, 0.0])
        for _ in range(40):
            step = np.linalg.lstsq(self.stiffness(pose)[np.ix_(free, free)], self.restoring(pose)[free], rcond=None)[0]
            pose[free] -= step / max(1.0, np.abs(step[1:]).max() / 0.05)
            if (np.abs(step) < 1e-3 * self._nudges[free]).all():
                break
        return pose

    def rest_pose(self) -> Array:
        pose = self._balanced(0.0, [0, 1, 2] if self._loading.center[1] else [0, 2])
        stiffness = self.stiffness(pose)
        balanced = (np.abs(self.restoring(pose)) < np.abs(stiffness) @ self._nudges).all()
        if not balanced or np.abs(pose[1:]).max() > 1 or np.linalg.eigvalsh(stiffness + stiffness.T).min() <= 0:
            where = ", ".join(f"{value:.3g}" for value in self._loading.center)
            raise ConfigError(
                f"with any payloads the centre of gravity is at [{where}] m, where the hull cannot hold it upright, so "
                "it would capsize.\nMove it lower (z is down) or nearer the middle, or widen the hull."
            )
        return pose

    def metacentric_height(self, pose: Array) -> float:
        return 1 / np.linalg.inv(self.stiffness(pose))[1, 1] / (self._loading.mass * GRAVITY)

    def righting_arm(self, roll: float) -> float:
        """GZ, with the hull free to sink and trim."""
        return self.restoring(self._balanced(roll, [0, 2]))[1] / (self._loading.mass * GRAVITY)
