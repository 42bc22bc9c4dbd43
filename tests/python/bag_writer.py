"""Writes a simulated drive as a robot under ROS would record it."""

import math

import numpy as np
from PIL import Image
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from bearings import Pose

START_S = 1.7e9
OPTICAL = (-0.5, 0.5, -0.5, 0.5)
CAMERA_FRAME = "camera_optical_frame"


def about(axis, angle):
    return (*(math.sin(angle / 2) * (axis == name) for name in "xyz"), math.cos(angle / 2))


class BagWriter:
    """The suffix of the path chooses ROS 1 (.bag), or else ROS 2 with `storage`."""

    def __init__(self, path, storage="MCAP"):
        self.ros1 = path.suffix == ".bag"
        self._store = get_typestore(Stores.ROS1_NOETIC if self.ros1 else Stores.ROS2_JAZZY)
        if self.ros1:
            definition = "geometry_msgs/TransformStamped[] transforms"
            self._store.register(get_types_from_msg(definition, "tf2_msgs/msg/TFMessage"))
            self._writer = rosbag1.Writer(path)
        else:
            self._writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
        self._connections = {}

    def __enter__(self):
        self._writer.open()
        return self

    def __exit__(self, *_):
        self._writer.close()

    def _make(self, kind, *values, **fields):
        return self._store.types[kind.replace("/", "/msg/")](*values, **fields)

    def _header(self, t, frame):
        stamp = self._make("builtin_interfaces/Time", *divmod(round((START_S + t) * 1e9), 10**9))
        frame = "/" * self.ros1 + frame
        return self._make("std_msgs/Header", stamp=stamp, frame_id=frame, **({"seq": 0} if self.ros1 else {}))

    def _write(self, topic, t, message):
        kind = message.__msgtype__
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(topic, kind, typestore=self._store)
        serialize = self._store.serialize_ros1 if self.ros1 else self._store.serialize_cdr
        # Everything is recorded a little after it is stamped.
        self._writer.write(
            self._connections[topic], round((START_S + t + 0.3) * 1e9), serialize(message, kind)
        )

    def transform(self, t, parent, child, position, rotation, topic="/tf"):
        vector = self._make("geometry_msgs/Vector3", *position)
        value = self._make(
            "geometry_msgs/Transform", vector, self._make("geometry_msgs/Quaternion", *rotation)
        )
        link = self._make("geometry_msgs/TransformStamped", self._header(t, parent), child, value)
        self._write(topic, t, self._make("tf2_msgs/TFMessage", [link]))

    def planar(self, t, parent, child, pose):
        self.transform(t, parent, child, (pose.x, pose.y, 0), about("z", pose.yaw))

    def mount(self, x, z, pitch):
        self.transform(0, "base_footprint", "base_link", (0, 0, 0.1), about("z", 0), "/tf_static")
        self.transform(0, "base_link", "camera_link", (x, 0, z - 0.1), about("y", pitch), "/tf_static")
        self.transform(0, "camera_link", CAMERA_FRAME, (0, 0, 0), OPTICAL, "/tf_static")

    def pose(self, topic, t, frame, pose, child=None, rotation=None):
        """A PoseStamped, or with a child an Odometry."""
        quaternion = self._make("geometry_msgs/Quaternion", *(rotation or about("z", pose.yaw)))
        value = self._make(
            "geometry_msgs/Pose", self._make("geometry_msgs/Point", pose.x, pose.y, 0), quaternion
        )
        if child is None:
            return self._write(
                topic, t, self._make("geometry_msgs/PoseStamped", self._header(t, frame), value)
            )
        still = self._make("geometry_msgs/Vector3", 0, 0, 0)
        twist = self._make("geometry_msgs/Twist", still, still)
        value = self._make("geometry_msgs/PoseWithCovariance", value, np.zeros(36))
        twist = self._make("geometry_msgs/TwistWithCovariance", twist, np.zeros(36))
        return self._write(
            topic, t, self._make("nav_msgs/Odometry", self._header(t, frame), child, value, twist)
        )

    def raw(self, topic, t, rows, width, encoding, frame=CAMERA_FRAME):
        """`rows` holds bytes, and may be padded."""
        fields = (len(rows), width, encoding, 0, rows[0].size, rows.ravel())
        self._write(topic, t, self._make("sensor_msgs/Image", self._header(t, frame), *fields))

    def image(self, topic, t, path, frame=CAMERA_FRAME):
        if not topic.endswith("/compressed"):
            with Image.open(path) as file:
                return self.raw(topic, t, np.asarray(file.convert("RGB")), file.width, "bgr8", frame)
        data = np.fromfile(path, np.uint8)
        return self._write(
            topic, t, self._make("sensor_msgs/CompressedImage", self._header(t, frame), "jpeg", data)
        )

    def camera_info(self, topic, lens, rectified_focal=90.0):
        k = np.array([lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1])
        p = np.array([rectified_focal, 0, lens.cx, 0, 0, rectified_focal, lens.cy, 0, 0, 0, 1, 0])
        region = self._make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        fields = (lens.distortion_model, np.array(lens.coefficients), k, np.eye(3).ravel(), p, 0, 0, region)
        header = self._header(0, CAMERA_FRAME)
        self._write(topic, 0, self._make("sensor_msgs/CameraInfo", header, lens.height, lens.width, *fields))

    def navigation(self, t, map_from_robot, with_correction):
        """The tf of a localized robot, whose odometry frame lies askew in the map."""
        map_from_odom = Pose(5, -2, 2.5)
        self.planar(t, "odom", "base_footprint", map_from_odom.inverse() @ map_from_robot)
        if with_correction:
            self.planar(t, "map", "odom", map_from_odom)
