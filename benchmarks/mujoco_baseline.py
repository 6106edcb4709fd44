"""The peer: one twin-hulled boat in MuJoCo, by RK4, over a height field. Prints microseconds per step as JSON.

It has buoyancy at four points and drag, and no waves, wind or added mass. It needs a C compiler.
"""

import ctypes
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import mujoco
import numpy as np

STEPS, NODES = 10_000, 257
HULLS = "".join(
    f'<geom type="box" size="2 0.125 0.2" pos="0 {y} 0"/><site name="s{y}" pos="-2 {y} -0.2"/>' for y in (1, -1)
)
SCENE = f"""<mujoco><option timestep="0.004" integrator="RK4"/>
<asset><hfield name="ground" nrow="{NODES}" ncol="{NODES}" size="256 256 10 1"/></asset>
<worldbody><geom type="hfield" hfield="ground" pos="0 0 -5"/>
<body pos="-150 -150 0.2"><freejoint/><inertial pos="0 0 0" mass="180" diaginertia="120 300 400"/>{HULLS}</body>
</worldbody>
<actuator><motor site="s1" gear="1 0 0 0 0 0"/><motor site="s-1" gear="1 0 0 0 0 0"/></actuator></mujoco>"""


def step_time(callback, depth):
    mujoco.set_mjcb_passive(None)
    model = mujoco.MjModel.from_xml_string(SCENE)
    axis = np.linspace(-256, 256, NODES)
    ground = 0.02 * np.outer(np.cos(axis / 9), np.sin(axis / 7)) - depth
    ground[-10:, -10:] = 5  # with some land on the map, the ground has to be tested at every step
    model.hfield_data[:] = (ground.ravel() + 5) / 10
    mujoco.set_mjcb_passive(callback)

    def once():
        data = mujoco.MjData(model)
        data.ctrl[:] = 120, 150
        mujoco.mj_step(model, data, 250)
        began = time.process_time()
        mujoco.mj_step(model, data, STEPS)
        return time.process_time() - began

    return statistics.median(once() for _ in range(5)) / STEPS * 1e6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("mujoco_float.c"), f"{folder}/float.so"
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", f"-I{mujoco.__path__[0]}/include", source, "-o", library], check=True
        )
        callback = ctypes.CDLL(library).float_boat
        print(json.dumps({"afloat": step_time(callback, 3.0), "aground": step_time(callback, 0.03)}))
