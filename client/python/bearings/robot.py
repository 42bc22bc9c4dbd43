"""One robot's conversation with a server."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearings import _api
from bearings._api import Message
from bearings._images import ChannelOrder, check_pixels, compress_frame
from bearings._link import Credentials, Link
from bearings._session import Session
from bearings.answer import Answer, read_answer
from bearings.camera import Camera, camera_message
from bearings.errors import RefusedError
from bearings.pose import Pose

_MAX_FILE_BYTES = 48 << 20  # The server's. A larger message would end the stream.


class Robot:
    """Sends frames and waits for their answers. For one thread at a time.

    It connects at the first call, and connects again and resumes whenever the link drops. Each call takes
    at most `timeout_s`, and raises `UnavailableError` if that was not enough or `RefusedError` if the
    server said no. The robot stays usable after either.

    Args:
        servers: HOST:PORT, or those of several replicas.
        model: The model's name on the server.
        cameras: The camera, or several. `Camera.as_in_survey()` if it is the one that took the survey.
        robot_id: For the server's logs and lists.
        credentials: A client's folder from `bearings-server credentials`. It turns on TLS.
        channel_order: Of colour frames. OpenCV's is "bgr".
        timeout_s: For each call that gives none of its own.
        map_id: The coordinates that the robot's waypoints are in. By default, those that it first gets.
        version: Pins a version of the model.
        candidate: Prefers the model's candidate version.
        required_confidence: What a claim needs, if not the server's 0.9.
        max_turn_rad: The largest turn to advise, and 0 if the robot may not turn.
    """

    def __init__(
        self,
        servers: str | Sequence[str],
        model: str,
        cameras: Camera | Sequence[Camera],
        *,
        robot_id: str = "python",
        credentials: str | PathLike[str] | None = None,
        channel_order: ChannelOrder = "bgr",
        timeout_s: float = 2.0,
        map_id: str = "",
        version: str = "",
        candidate: bool = False,
        required_confidence: float | None = None,
        max_turn_rad: float | None = None,
    ) -> None:
        addresses = [servers] if isinstance(servers, str) else list(servers)
        if not addresses or not all(addresses):
            raise ValueError("a server's HOST:PORT is needed")
        if channel_order not in ("bgr", "rgb"):
            raise ValueError(f"channel_order is '{channel_order}', not 'bgr' or 'rgb'")
        open_session = _api.OpenSession(
            model={"name": model, "version": version, "candidate": candidate, "map_id": map_id},
            robot_id=robot_id,
            setup={
                "cameras": [
                    camera_message(c) for c in ([cameras] if isinstance(cameras, Camera) else cameras)
                ],
                "turn": {"max_turn_rad": max_turn_rad},
                "decision": {"required_confidence": required_confidence},
            },
        )
        keys = None if credentials is None else Credentials.read(Path(credentials))
        self._session = Session(addresses, keys, open_session)
        self._channel_order = channel_order
        self._timeout_s = timeout_s
        self._sequence = 0
        self._jumps = 0
        self._last_jumps = (0, 0)  # The session's restarts, and the server's count since the last of them.
        self._closed = False

    @property
    def map_id(self) -> str:
        """Names the coordinates of every answer, once there has been one. Keep it with the waypoints."""
        return str(self._session.open.model.map_id)

    def localize(
        self,
        image: NDArray[np.uint8] | bytes | None,
        *,
        odometry: Pose | None = None,
        time_s: float | None = None,
        odometry_epoch: int = 0,
        camera: int = 0,
        timeout_s: float | None = None,
    ) -> Answer:
        """Adds a frame to what the robot knows, and returns where it was when it took that frame.

        Args:
            image: Grey or colour pixels, which are shrunk to what the server needs and sent as JPEG; or a
                JPEG or PNG file, which is sent as it is; or None for odometry alone.
            odometry: odom_from_robot, when the image was taken.
            time_s: When it was taken, on any one clock. By default, now.
            odometry_epoch: Change it when odometry restarts.
            camera: An index into `cameras`.
        """
        if image is not None:
            _check_image(image)
        elif odometry is None:
            raise ValueError("the image is None. Did the camera fail to give one?")
        time_s = time.monotonic() if time_s is None else time_s
        if not abs(time_s) < 9e9:
            raise ValueError(f"time_s is {time_s}, which is not a time in seconds")
        self._sequence += 1
        frame: dict[str, Any] = {
            "sequence": self._sequence,
            "capture_time_ns": round(time_s * 1e9),
            "camera": camera,
        }
        if odometry is not None:
            if not isinstance(odometry, Pose):
                raise TypeError(f"odometry is a Pose(x, y, yaw), not a {type(odometry).__name__}")
            frame["odometry"] = {"odom_from_robot": asdict(odometry), "epoch": odometry_epoch}

        def request() -> Message:
            if image is not None and "image" not in frame:
                frame["image"] = {"data": self._encode(image)}
            return _api.LocalizeRequest(frame=frame)

        answer = self._session.exchange(request, self._time_for(timeout_s)).answer
        # The count also rises when a session could not be resumed, since the pose may then differ.
        jumps = (self._session.restarts, answer.jumps)
        self._jumps += jumps != self._last_jumps
        self._last_jumps = jumps
        return read_answer(answer, self._jumps)

    def locate(self, image: NDArray[np.uint8] | bytes, *, timeout_s: float | None = None) -> Answer:
        """Answers one image of the first camera from no knowledge, and leaves the robot's belief alone."""
        _check_image(image)
        session = self._session

        def ask(link: Link, deadline: float) -> Message:
            file = {"data": self._encode(image)}
            request = _api.LocateRequest(model=session.open.model, setup=session.open.setup, image=file)
            return link.locate(request, deadline)

        return read_answer(session.call(ask, self._time_for(timeout_s)).answer, jumps=0)

    def set_pose(
        self, map_from_robot: Pose, *, trusted: bool = False, timeout_s: float | None = None
    ) -> None:
        """Starts again from a prior. Only a trusted one, as at a dock, breaks a tie between look-alikes."""
        self._command(timeout_s, set_pose={"map_from_robot": asdict(map_from_robot), "trusted": trusted})

    def reset(self, *, timeout_s: float | None = None) -> None:
        """Forgets where the robot is."""
        self._command(timeout_s, reset={})

    def close(self) -> None:
        """Ends the session."""
        self._closed = True
        self._session.close()

    def __enter__(self) -> Robot:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _time_for(self, timeout_s: float | None) -> float:
        if self._closed:
            raise ValueError("the robot has been closed")
        return self._timeout_s if timeout_s is None else timeout_s

    def _command(self, timeout_s: float | None, **command: Any) -> None:
        response = self._session.exchange(lambda: _api.LocalizeRequest(**command), self._time_for(timeout_s))
        if response.result.error:
            raise RefusedError(response.result.error, "INVALID_ARGUMENT")

    def _encode(self, image: NDArray[np.uint8] | bytes) -> bytes:
        if isinstance(image, bytes):
            return image
        size = self._session.opened.frame_size
        return compress_frame(image, self._channel_order, (size.width, size.height))


def _check_image(image: NDArray[np.uint8] | bytes) -> None:
    if not isinstance(image, bytes):
        check_pixels(image)
    elif len(image) > _MAX_FILE_BYTES:
        raise ValueError(f"the image has {len(image)} bytes, over the limit of {_MAX_FILE_BYTES}")
