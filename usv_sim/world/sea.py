"""The wind, current, tide and waves that some conditions give over a world."""

import math
from typing import Any

import numpy as np

from usv_sim.config.conditions import Conditions
from usv_sim.config.scenario import Scenario
from usv_sim.config.section import scaled
from usv_sim.config.weather import Waves, Weather
from usv_sim.errors import CommandError
from usv_sim.physics import spectra
from usv_sim.physics.layout import GRAVITY, SCENE, WAVE_BLOCK, WAVES_PER_BLOCK, Array, Record, Vector2, blank, fill
from usv_sim.physics.sea import surface_many
from usv_sim.physics.weather import air_and_water
from usv_sim.world.coast import Coast
from usv_sim.world.fields import Field, Pool
from usv_sim.world.world import as_places

SHORE_DEPTH = 0.5  # m


def _towards(speed: float, bearing_deg: float) -> Vector2:
    bearing = math.radians(bearing_deg)
    return speed * round(math.cos(bearing), 15), speed * round(math.sin(bearing), 15)


def _number(value: Any) -> float:
    try:
        if abs(number := float(value)) < 1e15:
            return number
    except (TypeError, ValueError):
        pass
    raise CommandError(f"{value!r} should be one finite number.")


class Sea:
    """A pure function of the scenario, conditions, place and time: two processes see the same waves.

    One that is only looked at, `with_current=False`, spares the flow's solve and has the offshore current everywhere.
    """

    _coast: Coast

    def __init__(
        self, scenario: Scenario, with_current: bool = True, with_waves: bool = True, like: "Sea | None" = None
    ) -> None:
        """It shares the coast of `like`, if that is the same."""
        self._scale, self._with_waves = scenario.scale, with_waves
        self._coast = coast = like._coast if like and like._coast.key == Coast.key_of(scenario) else Coast(scenario)
        self.world, self._tide, self._forecasts = coast.world, coast.tide, coast.forecasts
        self.low_water, self.high_water = self._tide.low * self._scale, self._tide.high * self._scale
        self._solves_flow = with_current and coast.has_land and scenario.flow and not self._forecasts["current"]
        self.scene = blank(SCENE)
        fill(self.scene, terrain=self.world.terrain, tide=self._tide.record, shore_depth=SHORE_DEPTH * self._scale)
        self.change(Conditions.at_start(scenario))
        if self._solves_flow and any(change.current.speed for change in scenario.forecast):
            _ = self._coast.offshore_flow  # now, and not in the middle of the run

    def _pack_weather(self, record: Record, weather: Weather, seed: int) -> None:
        record["gusty"] = weather.wind.gusts and weather.wind.speed > 1e-3
        if record["gusty"]:
            frequency, phase, along, across = spectra.gusts(weather.wind.speed, seed)
            fill(
                record,
                gust_frequency=frequency / math.sqrt(self._scale),
                gust_phase=phase,
                gust_along=along,
                gust_across=across,
            )
        weather = scaled(weather, self._scale)
        fill(
            record,
            wind=_towards(-weather.wind.speed, weather.wind.from_deg),
            current=_towards(weather.current.speed, weather.current.to_deg),
        )

    def _wave_blocks(self, waves: Waves, seed: int, shelter: Field | None, pool: Pool) -> Array:
        waves = scaled(waves, self._scale)
        shape = waves.height, waves.period, math.radians(waves.from_deg + 180)
        if waves.regular:
            blocks = spectra.regular_sea(*shape)
        else:
            blocks = spectra.irregular_sea(*shape, waves.peakedness, waves.spreading, waves.components, seed)
        fill(blocks, sea_height=waves.height, peak_k=(math.tau / waves.period) ** 2 / GRAVITY)
        blocks["shelter"] = pool.add(shelter if not shelter or self._scale == 1 else shelter.scaled(self._scale, 0, 0))
        return blocks

    def change(self, conditions: Conditions) -> None:
        self.conditions, scene, pool = conditions, self.scene[0], Pool()
        layers = [(weather, weight, 0.0) for weather, weight in conditions.previous]
        layers.append((conditions.weather, 0.0 if layers else 1.0, 1.0))
        fill(
            scene,
            layer_count=len(layers),
            drift=conditions.drift,
            blend_start=conditions.start,
            blend_time=conditions.blend,
        )
        shelters: list[Field | None] = []
        seas: dict[str, Array] = {}  # layers with the same waves share them
        for record, (weather, before, after) in zip(scene["layers"], layers, strict=False):
            fill(record, weight_before=before, weight_after=after)
            self._pack_weather(record, weather, conditions.seed)
            if weather.waves.height and self._with_waves:
                if (key := weather.waves.model_dump_json()) not in seas:
                    shelters.append(self._coast.shelter.field(weather.waves))
                    seas[key] = self._wave_blocks(weather.waves, conditions.seed, shelters[-1], pool)
                seas[key]["weight_before"] += before
                seas[key]["weight_after"] += after
        self.waves = np.concatenate([blank(WAVE_BLOCK, 0), *seas.values()], dtype=WAVE_BLOCK)

        has_current = self._solves_flow and any(weather.current.speed for weather, _, _ in layers)
        flood, ebb = self._coast.tidal_flow if self._solves_flow and self.low_water < self.high_water else (None, None)
        grids = {"offshore_flow": self._coast.offshore_flow if has_current else None, "flood": flood, "ebb": ebb}
        scene["has_flow"] = any([*grids.values(), self._forecasts["current"]])
        for name, field in (grids | {f"{kind}_forecast": field for kind, field in self._forecasts.items()}).items():
            scene[name] = pool.add(field)
        scene["tide"]["offset"] = pool.add_values(self._tide.levels)
        sources = [*shelters, *grids.values()]
        self.arrays = (
            self.scene,
            self.waves,
            self.world.heights,
            self._coast.values_of(pool, sources),
        )  # what the kernels take

    def surface(self, north: Any, east: Any, time: float) -> Array:
        """Along a last axis: its height above the datum, its slope north and east, the waves' height, and the depth."""
        north, east = as_places(north, east)
        out, phases = np.empty((north.size, 5)), np.empty(WAVES_PER_BLOCK, np.float32)
        surface_many(*self.arrays, north.ravel(), east.ravel(), _number(time), phases, out)
        return out.reshape(*north.shape, 5)

    @property
    def highest_wave(self) -> float:
        """A height from the still level that the surface stays within, all but always."""
        return 1.5 * float(self.waves["sea_height"].max(initial=0.0))

    def height(self, north: Any, east: Any, time: float) -> Any:
        """Of the surface, above the datum. Takes numbers or arrays."""
        return self.surface(north, east, time)[..., 0][()]

    def air_and_water(
        self, time: float, north: float = 0.0, east: float = 0.0
    ) -> tuple[Vector2, Vector2, Vector2, float]:
        """The wind and the current there, how far the current has carried the sea, and the level."""
        return air_and_water(*self.arrays, _number(north), _number(east), _number(time))

    def wind(self, time: float, north: float = 0.0, east: float = 0.0) -> Vector2:
        """The air's velocity at 10 m, north and east, gusts included."""
        return self.air_and_water(time, north, east)[0]

    def current(self, time: float, north: float = 0.0, east: float = 0.0) -> Vector2:
        return self.air_and_water(time, north, east)[1]

    def level(self, time: float) -> float:
        """Of the still water, above the datum."""
        return self.air_and_water(time)[3]

    def blended_to(self, weather: Weather, time: float, blend: float) -> Conditions:
        """The conditions that carry on from these with no jump. A blend that began in another must be let finish."""
        now = self.conditions
        share = min((time - now.start) / now.blend + 1e-9, 1.0) if now.previous else 1.0
        previous = [(old, weight * (1 - share)) for old, weight in now.previous if share < 1] + [(now.weather, share)]
        changes = {"previous": previous, "weather": weather, "start": time, "blend": blend}
        return now.model_copy(update=changes | {"drift": self.air_and_water(time)[2]})
