"""Wind and current at a time. A change of weather blends from `scene.before` to `scene.after`."""

from numpy import float32 as f32

from usv_sim.physics.compiler import entry, kernel, vector_kernel
from usv_sim.physics.frames import clamp
from usv_sim.physics.layout import GUSTS, Array, Record, Vector2
from usv_sim.physics.trig import phase_sin_cos


@kernel
def blend_at(scene: Record, time: float) -> float:
    return clamp((time - scene.blend_start) / scene.blend_time, 0.0, 1.0)


@kernel
def _mix(before: Array, after: Array, blend: float) -> Vector2:
    return after[0] + (1.0 - blend) * (before[0] - after[0]), after[1] + (1.0 - blend) * (before[1] - after[1])


@vector_kernel
def _gusty_wind(weather: Record, time: float) -> Vector2:
    along = across = f32(0)
    if weather.gusty:
        for i in range(GUSTS):
            sin, cos = phase_sin_cos(weather.gust_frequency[i] * time + weather.gust_phase[i])
            along += weather.gust_along[i] * cos
            across += weather.gust_across[i] * sin
    north, east = weather.wind[0], weather.wind[1]
    return north + north * along - east * across, east + east * along + north * across


@kernel
def wind_at(scene: Record, time: float) -> Vector2:
    """The velocity of the air at 10 m, north and east."""
    north, east = _gusty_wind(scene.after, time)
    left = 1.0 - blend_at(scene, time)
    if left > 0.0:
        old_north, old_east = _gusty_wind(scene.before, time)
        north, east = north + left * (old_north - north), east + left * (old_east - east)
    return north, east


@kernel
def current_at(scene: Record, time: float) -> Vector2:
    return _mix(scene.before.current, scene.after.current, blend_at(scene, time))


@kernel
def drift_at(scene: Record, time: float) -> Vector2:
    """How far the current has carried the sea: the integral of `current_at`."""
    blend = blend_at(scene, time)
    elapsed = time - scene.blend_start
    old_share = min(elapsed, scene.blend_time) * (1.0 - 0.5 * blend)
    before, after = scene.before.current, scene.after.current
    return (
        scene.drift[0] + old_share * before[0] + (elapsed - old_share) * after[0],
        scene.drift[1] + old_share * before[1] + (elapsed - old_share) * after[1],
    )


@entry
def air_and_water(scenes: Array, time: float) -> tuple[Vector2, Vector2, Vector2]:
    """The wind, the current, and the drift of the sea."""
    return wind_at(scenes[0], time), current_at(scenes[0], time), drift_at(scenes[0], time)
