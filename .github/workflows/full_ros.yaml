# The tests that need a whole ROS 2. `.ci/run` has the rest.
name: full_ros

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy]
    container: ros:${{ matrix.distro }}-ros-base
    defaults:
      run:
        shell: bash
    env:
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/usv_sim
      - name: Install
        run: |
          apt-get update
          apt-get install -y --no-install-recommends "ros-$ROS_DISTRO-ros-gz-interfaces" "ros-$ROS_DISTRO-robot-localization"
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          make -C src/usv_sim test-libraries setup
      - name: Build
        run: |
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          src/usv_sim/.venv/bin/python -m colcon build
      - name: Test
        run: |
          source install/setup.bash
          src/usv_sim/.venv/bin/python -m colcon test --event-handlers console_direct+ --pytest-args -m "full_ros or launch_test"
          colcon test-result --verbose
