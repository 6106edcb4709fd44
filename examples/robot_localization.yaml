# robot_localization for a vessel named usv, whose scenario leaves both links of /tf to it.
# Run both nodes in the namespace /usv. Give navsat_transform_node `-r imu:=imu/data`, and its datum from /sim/origin.
/**:
  ros__parameters:
    use_sim_time: true

    # ekf_node
    two_d_mode: true
    map_frame: earth
    odom_frame: map
    world_frame: map
    base_link_frame: usv/base_link
    imu0: imu/data
    imu0_config: [false, false, false, false, false, true, false, false, false, false, false, true, false, false, false]
    odom0: odometry/gps
    odom0_config: [true, true, false, false, false, false, false, false, false, false, false, false, false, false, false]
    twist0: log
    twist0_config: [false, false, false, false, false, false, true, true, false, false, false, false, false, false, false]

    # navsat_transform_node
    wait_for_datum: true
