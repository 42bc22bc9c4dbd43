"""Where the robot was: from tf, a pose topic or an odometry topic."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bearings.bag.errors import BagError
from bearings.bag.reader import Bag, frame_name, time_of
from bearings.bag.transforms import Array, Edge, TransformTree

_TF = ("TFMessage", "tfMessage")
_POSES = ("PoseStamped", "PoseWithCovarianceStamped", "TransformStamped", "Odometry")
_NOT_THE_ROBOTS = re.compile(r"goal|initial_?pose|target|setpoint|waypoint|dock")
# The footprint is on the floor, so a mount's height is then the true one.
_ROBOT_FRAMES = ("base_footprint", "base_link")
_LARGE_CORRECTION_M = 0.25


def _is_odometry_frame(frame: str) -> bool:
    return "odom" in frame.rpartition("/")[2]


@dataclass
class PoseTopic:
    name: str
    fixed_frame: str
    moving_frame: str  # Empty if its messages do not say.
    edge: Edge


class Motion:
    """Every pose in a bag."""

    def __init__(self, bag: Bag, robot_frame: str | None) -> None:
        self._bag = bag
        self.tree = TransformTree()
        self._topics: dict[str, PoseTopic] = {}
        tf_topics = [topic for topic in bag.topics(*_TF) if topic.rpartition("/")[2] in ("tf", "tf_static")]
        for topic, message, recorded_ns in bag.messages([*tf_topics, *bag.topics(*_POSES)]):
            if topic not in tf_topics:
                self._add_pose(topic, message, recorded_ns)
                continue
            for link in message.transforms:
                edge = self.tree.edge(frame_name(link.header.frame_id), frame_name(link.child_frame_id))
                edge.static |= topic.endswith("tf_static")
                edge.add(time_of(link, recorded_ns), link.transform.translation, link.transform.rotation)
        self.robot_frame = frame_name(robot_frame) if robot_frame else self._find_robot_frame()
        if robot_frame and self.robot_frame not in self.tree.frames():
            frames = ", ".join(sorted(self.tree.frames())) or "none"
            raise BagError(f"--robot-frame is {robot_frame}, but tf's frames are: {frames}")

    def choose(
        self, poses: str | None, map_frame: str | None, note: Callable[[str], None]
    ) -> PoseTopic | str:
        """A topic, or the fixed frame in tf. A map is preferred to odometry, and then tf to a topic."""
        source: PoseTopic | str
        if poses == "tf" or (map_frame and not poses):
            source = frame_name(map_frame) if map_frame else self._fixed_frame() or "map"
            if not self.robot_frame:
                raise BagError("tf has no base_footprint or base_link. Name the robot's with --robot-frame.")
        elif poses:
            source = self._topics[self._bag.named(poses, "--poses", *_POSES)]
        else:
            source = self._choose_unasked()
        if isinstance(source, PoseTopic):
            fixed = source.fixed_frame
            if source.moving_frame and not self.tree.path(source.moving_frame, self.robot_frame):
                self.robot_frame = source.moving_frame
            note(f"poses: {source.name}, of {source.moving_frame or 'the robot'} in {fixed or 'its frame'}")
        else:
            fixed = source
            note(f"poses: tf, of {self.robot_frame} in {fixed}")
            self._warn_of_corrections(fixed, note)
        if _is_odometry_frame(fixed):
            note("warning: odometry drifts, so the map will be bent, and places passed twice will not agree")
        return source

    def poses(self, source: PoseTopic | str, times: Array) -> Array:
        """map_from_robot."""
        if isinstance(source, str):
            return self.tree.lookup(source, self.robot_frame, times)
        poses = source.edge.at(times)
        if source.moving_frame and self.tree.path(source.moving_frame, self.robot_frame):
            return poses @ self.tree.lookup(source.moving_frame, self.robot_frame, times)
        return poses

    def span(self, source: PoseTopic | str) -> tuple[float, float] | None:
        """The times that every link of the source covers."""
        up, down = ([source.edge], []) if isinstance(source, PoseTopic) else self._path_to_robot(source)
        stamps = [edge.samples()[:, 0] for edge in up + down if not edge.static]
        if not stamps or not all(map(len, stamps)):
            return None
        return max(times[0] for times in stamps), min(times[-1] for times in stamps)

    def odometry(self) -> PoseTopic | str | None:
        frames = [frame for frame in self.tree.ancestry(self.robot_frame) if _is_odometry_frame(frame)]
        topics = [
            topic
            for topic in self._topics.values()
            if _is_odometry_frame(topic.fixed_frame)
            and (not self.robot_frame or self.tree.path(topic.moving_frame, self.robot_frame))
        ]
        return frames[0] if frames else topics[0] if len(topics) == 1 else None

    def _add_pose(self, name: str, message: Any, recorded_ns: int) -> None:
        if name not in self._topics:
            moving = frame_name(getattr(message, "child_frame_id", ""))
            self._topics[name] = PoseTopic(name, frame_name(message.header.frame_id), moving, Edge())
        if hasattr(message, "transform"):
            position, rotation = message.transform.translation, message.transform.rotation
        else:
            pose = getattr(message.pose, "pose", message.pose)
            position, rotation = pose.position, pose.orientation
        self._topics[name].edge.add(time_of(message, recorded_ns), position, rotation)

    def _find_robot_frame(self) -> str:
        for name in _ROBOT_FRAMES:
            found = sorted(frame for frame in self.tree.frames() if frame.rpartition("/")[2] == name)
            if len(found) > 1:
                raise BagError(f"tf has several robots: {', '.join(found)}. Choose one with --robot-frame.")
            if found:
                return found[0]
        return ""

    def _path_to_robot(self, frame: str) -> tuple[list[Edge], list[Edge]]:
        return self.tree.path(frame, self.robot_frame) or ([], [])

    def _fixed_frame(self) -> str | None:
        """The frame in tf that the robot moves in, if there is one."""
        above = self.tree.ancestry(self.robot_frame)[1:]
        frames = [frame for frame in above if frame.rpartition("/")[2] == "map"] or above[-1:]
        moves = frames and not all(edge.static for edge in self._path_to_robot(frames[0])[1])
        return frames[0] if moves and frames[0].rpartition("/")[2] not in _ROBOT_FRAMES else None

    def _could_be_the_robots(self, topic: PoseTopic) -> bool:
        """Not a goal, nor something that the robot sees, whose pose is in one of the robot's own frames."""
        seen = self.robot_frame and self.robot_frame in self.tree.ancestry(topic.fixed_frame)
        return not seen and not _NOT_THE_ROBOTS.search(topic.name)

    def _choose_unasked(self) -> PoseTopic | str:
        frame = self._fixed_frame()
        if frame and not _is_odometry_frame(frame):
            return frame
        topics = [topic for topic in self._topics.values() if self._could_be_the_robots(topic)]
        mapped = [topic for topic in topics if not _is_odometry_frame(topic.fixed_frame)]
        if frame and not mapped:
            return frame
        if len(options := mapped or topics) == 1:
            return options[0]
        if options:
            raise BagError(f"choose the poses with --poses: {', '.join(sorted(t.name for t in options))}")
        raise BagError(
            "the bag has no poses: no pose or odometry topic, and nothing in tf that moves base_footprint or "
            "base_link (see --robot-frame). With --poses none, the images are written without them."
        )

    def _warn_of_corrections(self, fixed: str, note: Callable[[str], None]) -> None:
        """SLAM that closes a loop moves the robot, but not the poses that it has already published."""
        odometry = self.odometry()
        if not isinstance(odometry, str) or not (span := self.span(fixed)) or odometry == fixed:
            return
        times = np.linspace(*span, num=max(2, min(int((span[1] - span[0]) * 2), 100_000)))
        map_from_odom, odom_from_robot = self.tree.lookup(fixed, odometry, times), self.poses(odometry, times)
        known = np.isfinite(map_from_odom + odom_from_robot).all(axis=(1, 2))
        shifts = (np.diff(map_from_odom[known], axis=0) @ odom_from_robot[known][1:])[:, :2, 3]
        sizes = np.linalg.norm(shifts, axis=1)
        if len(sizes) and sizes.max() > _LARGE_CORRECTION_M:
            note(
                f"warning: the pose in {fixed} jumps by {sizes.max():.2f} m after "
                f"{times[known][sizes.argmax()] - times[0]:.0f} s, so those before are off by as much. "
                "Survey on a finished map, or train with SLAM's final --trajectory."
            )
