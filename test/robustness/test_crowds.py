"""The shortcuts that make crowds cheap lose no touch."""

import math

import numpy as np

from support import launch


def test_the_listed_pairs_are_those_that_trying_every_pair_finds():
    random = np.random.default_rng(0)
    obstacles = {
        f"thing{i}": {"shape": "sphere", "radius": 0.3 + 6 * random.random() ** 8, "leeway": 0.1 * random.random()}
        | {"north": random.uniform(-80, 80), "east": random.uniform(-80, 80)}
        | {"motion": ("fixed", "moored", "drifting", "drifting")[i % 4]}
        for i in range(400)
    }
    sim, boat = launch(obstacles=obstacles, weather={"wind": {"speed": 12}})
    boat.helm(0.8, 0.3)
    arena = sim._core.arena
    for _ in range(20):
        sim.run(2)
        bodies, near = arena.bodies, arena.near
        listed = list(zip(near["first"].tolist(), near["second"].tolist(), strict=True))
        places = arena.places(np.arange(bodies.size), sim.time) @ [1, 1j]
        moves = np.array([name == "usv" or obstacles[name]["motion"] == "drifting" for name in arena.names])
        meet = np.abs(places - places[:, None]) < bodies["reach"] + bodies["reach"][:, None]
        assert len(set(listed)) == len(listed)
        assert set(listed) >= set(zip(*np.nonzero(np.triu(meet & (moves | moves[:, None]), 1)), strict=True))
    assert near["is_touching"].sum() > 30


def test_a_struck_box_shunts_its_neighbours_along_a_slanting_row():
    cos, sin = math.cos(math.radians(30)), math.sin(math.radians(30))
    box = {"shape": "box", "size": [1, 6, 2], "heading_deg": 30, "motion": "moored", "mass": 200}
    obstacles = {f"box{i}": box | {"north": (8 + 1.3 * i) * cos, "east": (8 + 1.3 * i) * sin} for i in range(5)}
    sim, boat = launch(start={"heading_deg": 30, "speed": 2}, obstacles=obstacles)
    boat.steer(2, heading=math.radians(30))
    for _ in range(50):
        sim.run(0.1)
        along = np.array([sim.obstacles[name][:2] for name in obstacles]) @ [cos, sin]
        assert np.diff(along).min() > 0.9
    assert along[-1] > 8 + 1.3 * 4 + 1
