"""A launch_testing test to copy into your package's test folder. `colcon test` runs it."""

import os
import unittest

import pytest
from ament_index_python import get_package_share_directory
from launch.actions import IncludeLaunchDescription, SetEnvironmentVariable
from launch.launch_description_sources import AnyLaunchDescriptionSource
from launch_testing import post_shutdown_test
from launch_testing.actions import ReadyToTest
from launch_testing.asserts import assertExitCodes

from launch import LaunchDescription


@pytest.mark.launch_test
def generate_test_description():
    check = AnyLaunchDescriptionSource(os.path.join(get_package_share_directory("usv_sim"), "launch/check.launch.py"))
    # To try your own stack in place of the autopilot, add its nodes below, and swap "speed" for "sync": "paced".
    arguments = {"scenario": "slalom", "speed": "max"}
    apart = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": "39"}  # a domain for each such test
    run = IncludeLaunchDescription(check, launch_arguments=arguments.items())
    return LaunchDescription([*map(SetEnvironmentVariable, apart, apart.values()), run, ReadyToTest()])


class TestTheRun(unittest.TestCase):
    def test_it_ends(self, proc_info):
        proc_info.assertWaitForShutdown(process="dynamics", timeout=300)


@post_shutdown_test()
class TestTheVerdict(unittest.TestCase):
    def test_every_check_passed(self, proc_info):
        assertExitCodes(proc_info, process="dynamics")
