"""The part of a scenario's sea that no weather or seed changes, and that is dear to work out."""

import math
from functools import cached_property

from usv_sim.config.scenario import Scenario
from usv_sim.physics.layout import Array
from usv_sim.world.fields import Field, Pool
from usv_sim.world.flow import FlowSolver
from usv_sim.world.shelter import Shelter
from usv_sim.world.tide import TideCurve
from usv_sim.world.world import World


class Coast:
    def __init__(self, scenario: Scenario) -> None:
        self.key, self._scenario, self._scale = self.key_of(scenario), scenario, scenario.scale
        self.world = World.of(scenario)
        self.tide = TideCurve(scenario)
        self.forecasts = {kind: self._read_forecast(kind) for kind in ("current", "wind")}
        self._sources: list[Field | None] = []
        self._values: Array | None = None
        self.has_land = self.world.highest >= self.tide.low * self._scale

    @staticmethod
    def key_of(scenario: Scenario) -> str:
        keys = {"world", "origin", "scale", "tide", "fields", "start_time"}
        return scenario.model_dump_json(include=keys) + str(scenario.folder)

    def values_of(self, pool: Pool, sources: list[Field | None]) -> Array:
        """They are megabytes, so are gathered again only if the fields that vary are not those of the last time."""
        if self._values is None or [*map(id, sources)] != [*map(id, self._sources)]:
            self._sources, self._values = sources, pool.array()
        return self._values

    @cached_property
    def _full_size(self) -> World:
        return self.world if self._scale == 1 else World.of(self._scenario, scale=1.0)

    @cached_property
    def shelter(self) -> Shelter:
        return Shelter(self._full_size, self.tide.high)

    @cached_property
    def offshore_flow(self) -> Field:
        level = round((self.tide.low + self.tide.high) / 2, 1) + 0.0
        return FlowSolver(self._full_size).offshore(level).scaled(self._scale, 0, 0)

    @cached_property
    def tidal_flow(self) -> list[Field]:
        # To whole tenths, so that similar tides share a solve.
        low, high = math.floor(round(self.tide.low * 10, 6)) / 10, math.ceil(round(self.tide.high * 10, 6)) / 10
        return [
            field.scaled(self._scale, 0, 1) for field in FlowSolver(self._full_size).tidal(low, max(high, low + 0.1))
        ]

    def _read_forecast(self, kind: str) -> Field | None:
        if (path := getattr(self._scenario.fields, kind)) is None:
            return None
        from usv_sim.world.gridded import read_forecast

        field = read_forecast(self._scenario.folder / path, kind, self._full_size, self._scenario.start_time)
        return field.scaled(self._scale, 0.5, 0.5)
