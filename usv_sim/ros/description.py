"""A vessel for RViz and for other tools: a URDF, and markers. Each is made when it first has a subscriber."""

from xml.etree.ElementTree import Element, SubElement, tostring

from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA, String
from visualization_msgs.msg import Marker, MarkerArray

from usv_sim.physics.attitude import angles_from
from usv_sim.physics.layout import Array
from usv_sim.ros import frames
from usv_sim.ros.messages import LATCHED, set_xyz
from usv_sim.ros.naming import Names
from usv_sim.ros.outlets import Outlets
from usv_sim.vessel.design import Design


def _numbers(values: tuple[float, ...]) -> str:
    return " ".join(f"{value + 0.0:.9g}" for value in values)


def urdf_of(design: Design, names: Names) -> str:
    """Each hull is a box. The links are the frames of /tf_static."""
    spec, robot = design.spec, Element("robot", name=names.vessel)
    base = SubElement(robot, "link", name=names.base)
    width = spec.hull.pontoon_beam if spec.hull_count == 2 else spec.beam
    for side in sorted({(spec.beam - width) / 2, (width - spec.beam) / 2}):
        for use in ("visual", "collision"):
            part = SubElement(base, use)
            SubElement(part, "origin", xyz=_numbers((0, side, (spec.freeboard - spec.draft) / 2)))
            SubElement(
                SubElement(part, "geometry"), "box", size=_numbers((spec.length, width, spec.freeboard + spec.draft))
            )
    for link in names.links():
        SubElement(robot, "link", name=link.child)
        joint = SubElement(robot, "joint", name=f"{link.child}_joint", type="fixed")
        SubElement(joint, "parent", link=link.parent)
        SubElement(joint, "child", link=link.child)
        SubElement(joint, "origin", xyz=_numbers(link.position), rpy=_numbers(angles_from(link.rotation)))
    return tostring(robot, "unicode")


def _point(values: tuple[float, ...]) -> Point:
    return Point(x=values[0], y=values[1], z=values[2])


def markers_of(design: Design, names: Names, route: Array) -> MarkerArray:
    from usv_sim.scene.boats import BoatPicture

    solid = BoatPicture(design).fixed
    hull = Marker(ns="hull", type=Marker.TRIANGLE_LIST, frame_locked=True, color=ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0))
    hull.points = [_point(frames.body_vector(corner)) for corner in solid.corners.tolist()]
    hull.colors = [ColorRGBA(r=r, g=g, b=b, a=1.0) for r, g, b in solid.colors.tolist()]
    hull.header.frame_id = names.base
    set_xyz(hull.scale, (1.0, 1.0, 1.0))
    line = Marker(ns="route", type=Marker.LINE_STRIP, color=ColorRGBA(r=0.76, g=0.09, b=0.36, a=1.0))
    line.points = [_point(frames.world_vector((north, east, 0.0))) for north, east in route.tolist()]
    line.header.frame_id, line.scale.x = frames.MAP_FRAME, 0.1 * design.spec.beam
    return MarkerArray(markers=[hull, line] if route.size else [hull])


class Description:
    def __init__(self, design: Design, names: Names, route: Array, outlets: Outlets) -> None:
        self._unsent = {
            outlets.add(String, f"{names.vessel}/robot_description", LATCHED): lambda: String(
                data=urdf_of(design, names)
            ),
            outlets.add(MarkerArray, f"{names.vessel}/markers", LATCHED, False): lambda: markers_of(
                design, names, route
            ),
        }
        outlets.after_count.append(self._send)

    def _send(self) -> None:
        for outlet in [outlet for outlet in self._unsent if outlet.is_wanted]:
            outlet.send(self._unsent.pop(outlet)())
