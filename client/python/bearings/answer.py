"""What the server says about where a robot is. proto/bearings/v1/answer.proto explains each field."""

from __future__ import annotations

import enum
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bearings._api import Message, enum_name
from bearings.pose import Pose


class State(enum.Enum):
    SEARCHING = 1
    LOCALIZED = 2
    COASTING = 3
    UNKNOWN = 4


class Action(enum.Enum):
    ROTATE = 1
    MOVE = 2


@dataclass(frozen=True, eq=False)
class Estimate:
    """The best guess, which may be far off unless it is claimed."""

    map_from_robot: Pose
    covariance: NDArray[np.float64]  # 3x3, of (x, y, yaw) in the map's axes.
    map_from_odom: Pose | None  # If the robot sends odometry.


@dataclass(frozen=True)
class Advice:
    """What would help the robot find itself. It knows nothing of obstacles."""

    action: Action
    turn_rad: float  # What is left to turn, counter-clockwise.
    target_odom_yaw: float | None  # Stays fixed until it is reached or withdrawn.
    expected_gain_bits: float


@dataclass(frozen=True)
class Place:
    """One bar of the posterior."""

    name: str
    pose: Pose
    probability: float


@dataclass(frozen=True)
class Fault:
    """Why a frame added no evidence."""

    kind: str  # Such as "dark", "wrong_shape" or "out_of_order".
    detail: str


@dataclass(frozen=True)
class Answer:
    """Where the robot was when it took one frame."""

    state: State
    reason: str
    confidence: float
    estimate: Estimate | None
    advice: Advice | None
    places: tuple[Place, ...]  # The likeliest first.
    nowhere: float  # The probability that the robot is nowhere in this map.
    fault: Fault | None
    jumps: int  # Rises whenever the claimed pose jumps: plan again.
    seconds_since_fix: float
    distance_since_fix: float
    odometry_invalid: bool
    camera_misaligned: bool
    model_version: str
    model_notice: str | None  # Why the session is not on the model's current version, if it is not.

    @property
    def pose(self) -> Pose | None:
        """map_from_robot, only if it is claimed for this frame. This is the one to drive by."""
        stale = self.fault is not None and self.fault.kind == "out_of_order"
        claimed = self.state is State.LOCALIZED and not stale
        return self.estimate.map_from_robot if claimed and self.estimate else None


def _read_pose(pose: Message) -> Pose:
    return Pose(pose.x, pose.y, pose.yaw)


def _read_estimate(estimate: Message) -> Estimate:
    c = estimate.covariance
    return Estimate(
        _read_pose(estimate.map_from_robot),
        np.array([[c.xx, c.xy, c.x_yaw], [c.xy, c.yy, c.y_yaw], [c.x_yaw, c.y_yaw, c.yaw_yaw]]),
        _read_pose(estimate.map_from_odom) if estimate.HasField("map_from_odom") else None,
    )


def _read_advice(advice: Message) -> Advice | None:
    if all(advice.action != action.value for action in Action):
        return None
    target = advice.target_odom_yaw if advice.HasField("target_odom_yaw") else None
    return Advice(Action(advice.action), advice.turn_rad, target, advice.expected_gain_bits)


def read_answer(answer: Message, jumps: int) -> Answer:
    fault = Fault(enum_name(answer.fault, "kind", "FAULT_KIND_"), answer.fault.detail)
    return Answer(
        state=State(answer.state),
        reason=enum_name(answer, "reason", "REASON_"),
        confidence=answer.confidence,
        estimate=_read_estimate(answer.estimate) if answer.HasField("estimate") else None,
        advice=_read_advice(answer.advice),
        places=tuple(Place(p.name, _read_pose(p), p.probability) for p in answer.posterior.places),
        nowhere=answer.posterior.nowhere,
        fault=fault if answer.HasField("fault") else None,
        jumps=jumps,
        seconds_since_fix=answer.seconds_since_fix,
        distance_since_fix=answer.distance_since_fix,
        odometry_invalid=answer.odometry_invalid,
        camera_misaligned=answer.camera_misaligned,
        model_version=answer.model.version,
        model_notice=enum_name(answer, "model_notice", "MODEL_NOTICE_") if answer.model_notice else None,
    )
