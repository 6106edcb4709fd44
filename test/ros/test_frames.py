import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from usv_sim.physics.attitude import angles_from, quaternion_from
from usv_sim.ros import frames


def test_an_enu_yaw_of_30_degrees_is_a_heading_of_60():
    enu = (math.cos(math.radians(15)), 0, 0, math.sin(math.radians(15)))
    assert np.degrees(angles_from(frames.attitude(enu))) == pytest.approx([0, 0, 60])


@given(st.tuples(*[st.floats(-math.pi, math.pi)] * 3))
def test_attitudes_match_an_independent_rotation(angles):
    ned_to_enu, flu_to_frd = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]]), np.diag([1, -1, -1])
    expected = ned_to_enu @ Rotation.from_euler("ZYX", angles[::-1]).as_matrix() @ flu_to_frd
    w, x, y, z = frames.attitude(quaternion_from(*angles))
    assert Rotation.from_quat([x, y, z, w]).as_matrix() == pytest.approx(expected, abs=1e-9)
