"""A simulated week of abuse for the shipped vessels: full-scale commands, storms, collisions and groundings."""

import math
import time
from collections import Counter

import numpy as np

from usv_sim import Simulation
from usv_sim.config.files import shipped

WATCH, ORDER = 300, 10  # s: between changes of weather and place, and between commands
BERTHS = [(20, -40), (-130, 480), (-420, 0), (-1500, -500)]  # by the piers, the beach, the buoys, and in the open


def storm(random):
    """From calm to a hurricane, with waves up to the steepest that stand."""
    height = 8 * random.random() ** 2
    period = random.uniform(3.2, 6) * math.sqrt(max(height, 0.1))
    return {
        "wind": {"speed": random.uniform(0, 35), "from_deg": random.uniform(0, 360), "gusts": True},
        "waves": {"height": height, "period": period, "from_deg": random.uniform(90, 270)},
        "current": {"speed": random.uniform(0, 2), "to_deg": random.uniform(0, 360)},
    }


def ring(north, east):
    """Things of every kind around a berth."""
    shapes = [{"shape": "box", "size": [9, 3, 4]}, {"shape": "sphere", "radius": 1}]
    return {
        f"thing{i}": shapes[i % 2]
        | {"north": north + 25 * math.cos(i), "east": east + 25 * math.sin(i), "heading_deg": 15 * i}
        | {"motion": ("fixed", "moored", "drifting")[i % 3]}
        for i in range(19)
    }


def command(boat, random):
    kind = random.integers(5)
    if kind == 0:
        boat.actuate(**{name: random.choice([servo.low, servo.high]) for name, servo in boat.servos.items()})
    elif kind == 1:
        boat.steer(random.uniform(-20, 20), random.uniform(-20, 20), turn_rate=random.uniform(-3, 3))
    elif kind == 2:
        boat.hold(*random.uniform(-1000, 1000, 2))
    else:
        boat.helm(random.choice([-1.0, 1.0, 1.0]), random.choice([-1.0, 0.0, 1.0]))


class Abuse:
    """One of each, together. Every watch they are put back, upright and facing each other, in new weather."""

    def __init__(self, seed=0):
        vessels = {model: {"model": model, "start": {"east": 10 * i}} for i, model in enumerate(shipped("vessel"))}
        tide = {"constituents": [{"name": "M2", "amplitude": 1.5}]}
        self.sim = Simulation.load({"world": "harbor", "tide": tide, "vessels": vessels, "obstacles": ring(0, 0)})
        self.sim.on_event.append(lambda event: self.counts.update([(event.vessel, event.kind, event.other_kind)]))
        self.random, self.counts = np.random.default_rng(seed), Counter()
        self.worst = {name: np.zeros(3) for name in vessels}  # speed, rate of turn, and height or depth

    def watch(self):
        sim, random = self.sim, self.random
        north, east = BERTHS[random.integers(len(BERTHS))]
        things = ring(north, east)
        sim.obstacles.edit({"remove": list(things), "add": things})
        sim.set_weather(**storm(random))
        for i, boat in enumerate(sim.vessels.values()):
            bearing = math.tau * i / len(sim.vessels)
            boat.place(north - 12 * math.cos(bearing), east - 12 * math.sin(bearing), bearing)
        for _ in range(WATCH // ORDER):
            for boat in sim.vessels.values():
                command(boat, random)
            sim.run(ORDER)
            for name, boat in sim.vessels.items():
                motion = boat.state.motion
                sizes = math.hypot(*motion[7:10]), math.hypot(*motion[10:]), abs(motion[2])
                self.worst[name] = np.maximum(self.worst[name], sizes)
        self.counts.update((name, "capsized") for name, boat in sim.vessels.items() if boat.state.capsized)


def measure():
    """A motion that is not finite raises SimulationError."""
    abuse = Abuse()
    for day in range(1, 8):
        began = time.process_time()
        for _ in range(86_400 // WATCH):
            abuse.watch()
        speed, spin, height = np.max(list(abuse.worst.values()), axis=0)
        took = f"day {day}, in {time.process_time() - began:.0f} s: the most so far"
        yield took, f"{speed:.1f} m/s, {spin:.1f} rad/s, {height:.1f} m up or down", "bounded"
    for name, (speed, spin, height) in abuse.worst.items():
        yield f"{name}: the most", f"{speed:.1f} m/s, {spin:.1f} rad/s, {height:.1f} m up or down", "bounded"
        touches = (f"{abuse.counts[name, 'contact_begin', kind]:,}" for kind in ("ground", "obstacle", "vessel"))
        yield "  touches of ground, obstacles and vessels", " / ".join(touches), ""
        yield "  watches that ended capsized", str(abuse.counts[name, "capsized"]), ""
