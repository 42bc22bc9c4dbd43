"""Motion in the plane."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Pose:
    """Metres and radians: x ahead, y left, yaw counter-clockwise.

    Name poses by both frames, so that `map_from_robot = map_from_odom @ odom_from_robot`.
    """

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def __matmul__(self, other: Pose) -> Pose:
        c, s = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(
            self.x + c * other.x - s * other.y,
            self.y + s * other.x + c * other.y,
            math.remainder(self.yaw + other.yaw, math.tau),
        )

    def inverse(self) -> Pose:
        return Pose(yaw=-self.yaw) @ Pose(-self.x, -self.y)
