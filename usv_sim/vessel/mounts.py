"""Where sensors go when a vessel's file does not say."""

from usv_sim.config.vessel import VesselFile


def estimate_mounts(spec: VesselFile) -> None:
    length, deck = spec.length, -spec.freeboard
    highest = min(
        (part.position[2] for part in spec.appearance.parts), default=deck - min(0.2 * length, 0.8 * spec.beam)
    )
    masthead, keel = (0.0, 0.0, highest - 0.02 * length), (0.0, 0.0, spec.draft)
    bow = (0.46 * length, 0.0, deck - min(0.08 * length, 0.3 * spec.beam))
    places = dict.fromkeys(("gnss", "anemometer", "lidar", "ais"), masthead)
    places |= {
        "speed_log": keel,
        "echo_sounder": keel,
        "planar_lidar": bow,
        "camera": (*bow[:2], (bow[2] + highest) / 2),
    }
    for sensor in spec.sensors.values():
        sensor.estimate(position=places.get(sensor.type, (0.0, 0.0, 0.0)))
