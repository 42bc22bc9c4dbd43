"""Localizes from a webcam, and turns as the server advises until it knows where it is.

    python3 webcam.py --model site --camera camera.yaml

As it stands, you are the robot's base: it asks you to turn the camera. For a real one, give `follow_advice`
an object with the methods of `Base`.
"""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bearings import Action, Camera, Pose, RefusedError, Robot, UnavailableError


class Base(Protocol):
    def odometry(self) -> Pose | None:
        """odom_from_robot now, if the robot has odometry."""

    def turn(self, rad: float) -> None:
        """Starts or goes on with a turn, of which this much is left. Advice knows nothing of obstacles."""

    def wander(self) -> None:
        """No turn would help here, so go somewhere else."""

    def drive_from(self, map_from_robot: Pose) -> None:
        """Gets on with the robot's job."""

    def stop(self) -> None: ...


def follow_advice(robot: Robot, frames: Iterable[NDArray[np.uint8]], base: Base) -> None:
    for frame in frames:
        try:
            answer = robot.localize(frame, odometry=base.odometry(), timeout_s=0.5)
        except UnavailableError as error:  # The next frame tries again, and resumes the session.
            print(error, file=sys.stderr)
            base.stop()
            continue
        if answer.fault:
            print(answer.fault.detail, file=sys.stderr)
        if answer.pose:
            base.drive_from(answer.pose)
        elif answer.advice is None:
            base.stop()
        elif answer.advice.action is Action.ROTATE:
            base.turn(answer.advice.turn_rad)
        else:
            base.wander()


class HandHeld:
    def odometry(self) -> Pose | None:
        return None

    def turn(self, rad: float) -> None:
        print(f"turn {abs(math.degrees(rad)):.0f}° to the {'left' if rad > 0 else 'right'}")

    def wander(self) -> None:
        print("lost: go somewhere else")

    def drive_from(self, map_from_robot: Pose) -> None:
        x, y, yaw = astuple(map_from_robot)
        print(f"at {x:.2f}, {y:.2f}, facing {math.degrees(yaw):.0f}°")

    def stop(self) -> None:
        print("hold still")


def webcam(device: str) -> Iterator[NDArray[np.uint8]]:
    import cv2  # type: ignore[import-not-found,unused-ignore]

    capture = cv2.VideoCapture(int(device) if device.isdigit() else device)
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # Or frames would queue up during a wait, and be stale.
    if not capture.isOpened():
        sys.exit(f"cannot open the camera {device}")
    while (frame := capture.read()[1]) is not None:
        yield np.asarray(frame, np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--server", default="127.0.0.1:50051")
    parser.add_argument("--model", required=True)
    parser.add_argument("--camera", help="a ROS camera_info file; by default the camera is the survey's")
    parser.add_argument("--credentials", help="a robot's folder from bearings-server credentials")
    parser.add_argument("--device", default="0", help="a webcam's number, or a video")
    flags = parser.parse_args()
    camera = Camera.from_file(flags.camera) if flags.camera else Camera.as_in_survey()
    with Robot(flags.server, flags.model, camera, robot_id="webcam", credentials=flags.credentials) as robot:
        try:
            follow_advice(robot, webcam(flags.device), HandHeld())
        except RefusedError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
