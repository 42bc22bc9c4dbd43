"""Turns a ROS 1 or ROS 2 bag into a survey, without ROS. It needs the rosbags package."""
