"""Which camera a bag has, its lens, and where it is on the robot."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from bearings.bag.errors import BagError
from bearings.bag.images import is_picture
from bearings.bag.reader import Bag
from bearings.bag.transforms import Array, TransformTree, is_known
from bearings.camera import Calibration, Mount

_IMAGES = ("Image", "CompressedImage")
# An optical frame has z ahead and y down. These columns are a camera's x ahead, y left and z up in it.
_OPTICAL_FROM_CAMERA = np.array([[0.0, -1, 0], [0, 0, -1], [1, 0, 0]])
_LEVEL = math.sin(math.radians(20))
_MOST_PLAY = 0.02  # In metres, or about a degree.


def _stream(topic: str) -> str:
    return topic.removesuffix("/compressed")


def choose_images(bag: Bag, named: str | None) -> str:
    if named:
        return bag.named(named, "--images", *_IMAGES)
    topics = [topic for topic in bag.topics(*_IMAGES) if is_picture(bag.first(topic))]
    if not topics:
        others = "".join(f"; {topic} is of another kind" for topic in bag.topics(*_IMAGES))
        raise BagError(f"the bag has no grey or colour images, raw, JPEG or PNG{others}")
    if len({_stream(topic) for topic in topics}) > 1:
        raise BagError(f"choose a camera with --images: {', '.join(topics)}")
    return max(topics, key=bag.count)


def choose_camera_info(bag: Bag, images: str, named: str | None) -> str | None:
    if named:
        return bag.named(named, "--camera-info", "CameraInfo")
    topics = bag.topics("CameraInfo")
    beside = _stream(images).rpartition("/")[0] + "/camera_info"
    frame = bag.first(images).header.frame_id
    fits = [t for t in topics if t == beside] or [t for t in topics if bag.first(t).header.frame_id == frame]
    if topics and len(fits) != 1:
        raise BagError(f"say which describes {images} with --camera-info: {', '.join(topics)}")
    return fits[0] if fits else None


def is_rectified(images: str) -> bool:
    """By ROS's names for topics, such as image_rect_color."""
    return re.search(r"(?<![a-z])rect(ified)?(?![a-z])", images) is not None


def read_lens(info: Any, rectified: bool) -> Calibration | None:
    """None if the camera was never calibrated."""
    d, k, p = (
        [float(n) for n in getattr(info, name if hasattr(info, name) else name.upper())] for name in "dkp"
    )
    if k[0] == 0:
        return None
    roi = info.roi
    if roi.width and (roi.x_offset, roi.y_offset, roi.width, roi.height) != (0, 0, info.width, info.height):
        raise BagError(
            "the images are a region of the calibrated picture. Calibrate the camera as it is used."
        )
    if rectified and p[0] != 0:
        return Calibration(info.width, info.height, p[0], p[5], p[2], p[6], coefficients=(0.0,) * 5)
    model = {"": "plumb_bob", "fisheye": "equidistant"}.get(info.distortion_model, info.distortion_model)
    try:
        return Calibration(info.width, info.height, k[0], k[4], k[2], k[5], model, tuple(d) or (0.0,) * 4)
    except ValueError as error:
        raise BagError(f"camera_info: {error}") from None


def find_mount(
    tree: TransformTree, robot: str, camera: str, times: Array, note: Callable[[str], None]
) -> Mount | None:
    """None if tf does not link the two frames."""
    if not robot or robot == camera or not tree.path(robot, camera):
        return None
    poses = tree.lookup(robot, camera, times)
    poses = poses[is_known(poses)]
    if len(poses) == 0:
        return None
    pose = np.median(poses, axis=0)
    if np.abs(poses - pose).max() > _MOST_PLAY:
        raise BagError(f"{camera} moves on {robot}, but a survey needs a fixed camera")

    rotation = pose[:3, :3]
    x_up, y_up, z_up = rotation[2]
    # Images should name an optical frame, but many drivers name the camera's link, which has x ahead.
    if "optical" in camera or (abs(x_up) < _LEVEL and y_up < -_LEVEL):
        rotation = rotation @ _OPTICAL_FROM_CAMERA
    elif abs(y_up) < _LEVEL and z_up > _LEVEL:
        note(f"mount: taking {camera} to have x ahead and z up, and not an optical frame's axes")
    else:
        raise BagError(f"cannot tell which way the camera looks in the frame {camera}. Give its --mount.")
    return _mount_of(pose[:3, 3], rotation)


def _mount_of(position: Array, r: Array) -> Mount:
    level = math.hypot(r[0, 0], r[1, 0])
    if level < 1e-3:  # Looking straight up or down, roll and yaw are one turn.
        roll, yaw = 0.0, math.atan2(-r[0, 1], r[1, 1])
    else:
        roll, yaw = math.atan2(r[2, 1], r[2, 2]), math.atan2(r[1, 0], r[0, 0])
    # Adding zero turns -0.0 into 0.0.
    return Mount(*(round(float(n), 4) + 0.0 for n in (*position, roll, math.atan2(-r[2, 0], level), yaw)))
