"""The wind, current and waves that some conditions give over a world."""

import math
from typing import Any

import numpy as np

from usv_sim.config.conditions import Conditions
from usv_sim.config.section import scaled
from usv_sim.config.weather import Weather
from usv_sim.physics import spectra
from usv_sim.physics.layout import SCENE, WAVE_BLOCK, WAVES_PER_BLOCK, Array, Record, Vector2, blank
from usv_sim.physics.sea import surface_many
from usv_sim.physics.weather import air_and_water
from usv_sim.world.world import World


def _towards(speed: float, bearing_deg: float) -> Vector2:
    return speed * math.cos(math.radians(bearing_deg)), speed * math.sin(math.radians(bearing_deg))


def _pack_weather(record: Record, weather: Weather, conditions: Conditions) -> Array:
    """Fill a WEATHER record, and return its wave blocks."""
    if weather.wind.gusts and weather.wind.speed > 1e-3:
        frequency, *rest = spectra.gusts(weather.wind.speed, conditions.seed)
        record["gusty"], record["gust_frequency"] = True, frequency / math.sqrt(conditions.scale)
        record["gust_phase"], record["gust_along"], record["gust_across"] = rest
    weather = scaled(weather, conditions.scale)
    waves = weather.waves
    record["wind"] = _towards(-weather.wind.speed, weather.wind.from_deg)
    record["current"] = _towards(weather.current.speed, weather.current.to_deg)
    record["wave_height"] = waves.height
    bearing = math.radians(waves.from_deg + 180)
    if waves.height == 0:
        return blank(WAVE_BLOCK, 0)
    if waves.regular:
        return spectra.regular_sea(waves.height, waves.period, bearing)
    return spectra.irregular_sea(
        waves.height, waves.period, bearing, waves.peakedness, waves.spreading, waves.components, conditions.seed
    )


class Sea:
    """A pure function of conditions, place and time: two processes that build it alike see the same waves."""

    def __init__(self, world: World, conditions: Conditions) -> None:
        self.world = world
        self.scene = blank(SCENE)
        self.scene["terrain"] = world.terrain
        self.change(conditions)

    def change(self, conditions: Conditions) -> None:
        self.conditions = conditions
        self.scene["before"] = self.scene["after"] = blank(SCENE)["after"]
        scene, previous = self.scene[0], conditions.previous or conditions.weather
        old = _pack_weather(scene["before"], previous, conditions)
        new = _pack_weather(scene["after"], conditions.weather, conditions)
        same_waves = previous.waves.model_dump() == conditions.weather.waves.model_dump()
        self.waves = blank(WAVE_BLOCK, len(new) + (0 if same_waves else len(old)))
        first = len(self.waves) - len(new)
        self.waves[:first], self.waves[first:] = old[:first], new
        scene["after"]["first_block"], scene["same_waves"], scene["drift"] = first, same_waves, conditions.drift
        scene["blend_start"], scene["blend_time"] = conditions.start, conditions.blend

    def surface(self, north: Any, east: Any, time: float) -> Array:
        """The height above the datum, and the slope to the north and to the east, along a last axis."""
        north, east = (np.array(values, float) for values in np.broadcast_arrays(north, east))
        out = np.empty((north.size, 3))
        phases = np.empty(WAVES_PER_BLOCK, np.float32)
        surface_many(self.scene, self.waves, self.world.heights, north.ravel(), east.ravel(), float(time), phases, out)
        return out.reshape(*north.shape, 3)

    def height(self, north: Any, east: Any, time: float) -> Any:
        """Of the surface, above the datum. Takes numbers or arrays."""
        return self.surface(north, east, time)[..., 0][()]

    def wind(self, time: float) -> Vector2:
        """The air's velocity at 10 m, north and east, gusts included."""
        return air_and_water(self.scene, float(time))[0]

    def current(self, time: float) -> Vector2:
        return air_and_water(self.scene, float(time))[1]

    def blended_to(self, weather: Weather, time: float, blend: float) -> Conditions:
        """The conditions that carry on from these with no jump, provided that the last blend is over by `time`."""
        drift = air_and_water(self.scene, float(time))[2]
        changes = {"previous": self.conditions.weather, "weather": weather, "start": time, "blend": blend}
        return self.conditions.model_copy(update=changes | {"drift": drift})
