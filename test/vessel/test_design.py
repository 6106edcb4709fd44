import numpy as np
import pytest
import trimesh

from support import RHO, barge, launch, make_world
from usv_sim import ConfigError
from usv_sim.vessel.design import load_design

SKIFF = {"length": 5, "beam": 1.8, "draft": 0.3, "mass": 1200, "top_speed": 3}


def box_vessel(path, mesh=None, **keys):
    """6 by 3 by 1.2 m, far from the file's origin."""
    (mesh or trimesh.creation.box([6, 3, 1.2]).apply_translation([40, -7, 3])).export(path)
    return {
        "type": "barge",
        "length": 6,
        "mass": RHO * 9,
        "center_of_gravity": [0, 0, 0],
        "hull": {"mesh": {"file": path, **keys}},
    }


@pytest.mark.parametrize("suffix", ["stl", "obj", "glb", "gltf"])
def test_a_mesh_gives_the_closed_form_draft_and_gm(suffix, tmp_path):
    y_up = trimesh.creation.box([3, 1.2, 6]) if suffix.startswith("gl") else None
    design = load_design(box_vessel(tmp_path / f"hull.{suffix}", y_up))
    assert (design.draft, design.spec.beam) == pytest.approx((0.5, 3), rel=1e-3)
    assert design.floating.metacentric_height(design.rest_pose) == pytest.approx(1.25, rel=0.005)


def test_a_half_sunk_cylinder_has_its_metacentre_on_its_axis(tmp_path):
    cylinder = trimesh.creation.cylinder(1, 6, sections=128)
    keys = {"mass": RHO * np.pi * 3, "center_of_gravity": [0, 0, 0.3]}
    design = load_design(box_vessel(tmp_path / "hull.stl", cylinder, forward="+z", up="+y") | keys)
    assert design.draft == pytest.approx(1, rel=0.005)
    assert design.floating.righting_arm(0.2) == pytest.approx(0.3 * np.sin(0.2), rel=0.08)


def test_overlapping_and_inside_out_parts_count_once(tmp_path):
    inner = trimesh.creation.box([2, 1, 1])
    inner.invert()
    design = load_design(box_vessel(tmp_path / "hull.stl", trimesh.creation.box([6, 3, 1.2]) + inner))
    assert design.draft == pytest.approx(0.5, rel=1e-3)


def test_a_mesh_is_also_the_contact_shape(tmp_path):
    keel = trimesh.creation.box([3, 0.2, 0.8]).apply_translation([0, 0, -0.9])
    model = box_vessel(tmp_path / "hull.obj", trimesh.creation.box([6, 3, 1.2]) + keel)
    _, boat = launch(model, world=make_world(tmp_path, lambda *_: -2.0))
    assert boat.clearance == pytest.approx(2 - 0.7 - (9 - 3 * 0.2 * 0.7) / 18, abs=0.01)


def test_a_mesh_in_millimetres_says_so(tmp_path):
    mesh = trimesh.creation.box([6000, 3000, 1200])
    with pytest.raises(ConfigError, match="millimetres: set 'units: mm'"):
        load_design(box_vessel(tmp_path / "hull.stl", mesh))
    assert load_design(box_vessel(tmp_path / "hull.stl", mesh, units="mm")).draft == pytest.approx(0.5, rel=1e-3)


def test_a_mesh_that_is_open_lopsided_or_broken_says_so(tmp_path):
    box = trimesh.creation.box([6, 3, 1.2])
    with pytest.raises(ConfigError, match="has holes: 3 edges"):
        load_design(box_vessel(tmp_path / "hull.stl", trimesh.Trimesh(box.vertices, box.faces[1:])))
    with pytest.raises(ConfigError, match="not the same to port"):
        load_design(
            box_vessel(tmp_path / "hull.stl", box + trimesh.creation.box([3, 0.3, 0.3]).apply_translation([0, 3, 0]))
        )
    vessel = box_vessel(tmp_path / "hull.glb")
    (tmp_path / "hull.glb").write_text("not a mesh")
    with pytest.raises(ConfigError, match="cannot be read"):
        load_design(vessel)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (barge(mass=25_000), "mass is 25,000 kg.*displaces only 22,140 kg.*would sink"),
        ({"base": "patrol", "mass": 30_000}, "would sink"),
        (SKIFF | {"mass": 30_000}, "would sink"),
        (barge(payloads=[{"mass": 20_000}]), "would sink"),
        (barge(center_of_gravity=[0, 0, -2]), "would capsize"),
        (barge(payloads=[{"mass": 9000, "position": [0, 3, -1]}]), "would capsize"),
        (SKIFF | {"actuators": {"motor": {"max_thrust": 5}}}, "motor.*type"),
        (SKIFF | {"propulsion": "sail"}, "propulsion is 'sail'"),
        ({"base": "patrol", "actuators": {"propeller": {"throttle": [[1, 5], [0, 0]]}}}, "lever rising"),
        ({"length": 5, "mass": 100}, "'beam' is required"),
    ],
)
def test_an_impossible_boat_names_the_cause(model, message):
    with pytest.raises(ConfigError, match=message):
        load_design(model)


def test_estimates_outside_their_range_say_so():
    in_range = {"length": 20, "beam": 5, "draft": 1.7, "mass": 1025 * 0.58 * 170, "top_speed": 5}
    assert load_design(in_range).cautions == []
    assert "Planing is not modelled" in load_design(in_range | {"top_speed": 15}).cautions[0]
    assert "length/beam is 8.00" in load_design(in_range | {"length": 40, "mass": 2e5}).cautions[0]


@pytest.mark.parametrize(
    "known",
    [
        {"top_speed": 3, "actuators": {"left": {"max_thrust": 700}, "right": {"max_thrust": 700}}},
        {"top_speed": 3, "damping": {"linear": {"surge": 100}, "quadratic": {"surge": 122}}},
        {
            "top_speed": None,
            "damping": {"quadratic": {"surge": 155}},
            "actuators": {"left": {"max_thrust": 700}, "right": {"max_thrust": 700}},
        },
    ],
)
def test_any_two_of_power_resistance_and_top_speed_give_the_third(known):
    sim, boat = launch(SKIFF | {"propulsion": "twin_thrusters"} | known)
    boat.helm(1)
    sim.run(100)
    assert (boat.state.speed, boat.design.spec.top_speed) == pytest.approx((3, 3), rel=0.01)
    assert boat.actuators["left"] == pytest.approx(700, rel=0.01)


@pytest.mark.parametrize(
    "keys",
    [{"length": 5.5, "beam": 1.7, "draft": 0.9, "mass": 900}, {"length": 7, "beam": 0.9, "draft": 2, "mass": 750}],
)
def test_a_draft_that_includes_a_keel_gives_a_level_stable_boat_of_that_draft(keys):
    design = load_design(keys)
    assert design.draft == pytest.approx(keys["draft"], rel=0.01)
    assert np.abs(design.rest_pose[1:]).max() < 1e-3
    assert design.floating.metacentric_height(design.rest_pose) > 0.09 * keys["beam"]


@pytest.mark.parametrize("propulsion", ["outboard", "propeller_rudder", "twin_thrusters"])
@pytest.mark.parametrize(
    ("length", "beam", "mass", "speed"),
    [(6.5, 2.5, 1200, 12), (6.5, 2.5, 1200, 22), (4.5, 1.7, 500, 18), (1.2, 0.4, 11, 8)],
)
def test_a_boat_of_planing_speed_still_reaches_it_upright(length, beam, mass, speed, propulsion):
    sim, boat = launch({"length": length, "beam": beam, "mass": mass, "top_speed": speed, "propulsion": propulsion})
    boat.helm(1, 0)
    sim.run(60)
    assert boat.state.speed == pytest.approx(speed, rel=0.03)


def test_a_mast_and_a_fitting_on_one_side_do_not_change_the_hull(tmp_path):
    box = trimesh.creation.box
    fitted = (
        box([6, 3, 1.2])
        + box([0.08, 0.08, 4]).apply_translation([0, 0, 2.5])
        + box([0.05, 0.3, 0.05]).apply_translation([0, 1.6, 0.4])
    )
    design = load_design(box_vessel(tmp_path / "hull.stl", fitted))
    assert (design.draft, design.spec.freeboard) == pytest.approx((0.5, 0.7), rel=0.02)
