"""Lidars and cameras, as the simulation has them. The looking can be left to another process, which needs a Glimpse."""

from functools import cached_property
from typing import Any

import numpy as np

from usv_sim.config.shots import Glimpse
from usv_sim.sensors.sensor import Sensor

MOST_SEEN = 200  # vessels; the nearest


def make_eye(spec: Any, seed: int, vessel: str, name: str, stage: Any) -> Any:
    """What turns a glimpse into a scan or a picture."""
    if spec.type == "camera":
        from usv_sim.sensors.camera import Camera

        return Camera(spec, (seed, vessel, name), stage)
    from usv_sim.sensors.lidar import Lidar

    return Lidar(spec, (seed, vessel, name), stage)


class Imager(Sensor):
    @cached_property
    def _eye(self) -> Any:
        return make_eye(self.spec, *self._names, self._rig.stage)

    @cached_property
    def _vessels(self) -> list[str]:
        return list(self._rig.designs)

    def glimpse(self, index: int) -> Glimpse:
        step, motion = self.step_of(index), self._motion(index)
        poses, time = self._rig.history.at(step)[:, :7], step * self._rig.time_step
        rows = np.argsort(np.hypot(*(poses[:, :2] - motion.position[:2]).T), kind="stable")[:MOST_SEEN]
        return Glimpse.model_construct(
            vessel=self.vessel,
            sensor=self.name,
            index=index,
            time=time,
            pose=(*motion.position, *motion.attitude),
            vessels={self._vessels[row]: tuple(poses[row].tolist()) for row in rows},
            places={name: (north, east) for name, (north, east) in self._rig.displaced(time).items()},
        )

    def _measure(self, index: int, time: float) -> Any:
        self._rig.stage.sea = self._sea(index)
        return self._eye.look(self.glimpse(index))
