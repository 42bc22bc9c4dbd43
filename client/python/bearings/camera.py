"""A lens, and where it is on the robot."""

from __future__ import annotations

import math
from dataclasses import asdict, astuple, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

DISTORTION_MODELS = ("plumb_bob", "rational_polynomial", "equidistant")


@dataclass(frozen=True)
class Mount:
    """The camera's pose on the robot, as in a ROS static transform. A positive pitch looks down."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0
    yaw: float = 0.0


@dataclass(frozen=True)
class Calibration:
    """As in a ROS camera_info. It also holds for frames of the same shape at another size."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion_model: str = "plumb_bob"
    coefficients: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if self.distortion_model not in DISTORTION_MODELS:
            known = ", ".join(DISTORTION_MODELS)
            raise ValueError(f"the distortion model is '{self.distortion_model}', not one of {known}")


@dataclass(frozen=True, kw_only=True)
class Camera:
    """At most one lens. With none it is the survey's, and then without a mount so is that."""

    calibration: Calibration | None = None
    hfov_deg: float | None = None
    panorama: bool = False
    mount: Mount | None = None

    def __post_init__(self) -> None:
        if (self.calibration is not None) + (self.hfov_deg is not None) + self.panorama > 1:
            raise ValueError("give only one of calibration, hfov_deg and panorama")

    @staticmethod
    def as_in_survey() -> Camera:
        """The lens and the mount that took the survey."""
        return Camera()

    @staticmethod
    def from_file(path: str | PathLike[str], mount: Mount | None = None) -> Camera:
        """Reads a ROS camera_info file. Its `mount`, if it has one, is used unless one is given."""
        try:
            file = dict(yaml.safe_load(Path(path).read_text(encoding="utf-8-sig")))
            if mount is None and "mount" in file:
                x, y, z, roll, pitch, yaw = map(float, file["mount"])
                mount = Mount(x, y, z, roll, pitch, yaw)
            if list(file) == ["mount"]:
                return Camera(mount=mount)
            fx, _, cx, _, fy, cy, _, _, _ = map(float, file["camera_matrix"]["data"])
            size = int(file["image_width"]), int(file["image_height"])
            model = file.get("distortion_model", "plumb_bob")
            coefficients = tuple(map(float, file["distortion_coefficients"]["data"]))
            return Camera(calibration=Calibration(*size, fx, fy, cx, cy, model, coefficients), mount=mount)
        except KeyError as error:
            raise ValueError(f"{path}: {error} is missing") from None
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a ROS camera_info file: {error}") from None


def camera_file_text(lens: Calibration | None, mount: Mount | None) -> str:
    """What `Camera.from_file`, `bearings-server` and ROS read."""

    def matrix(rows: int, *values: float) -> dict[str, Any]:
        return {"rows": rows, "cols": len(values) // rows, "data": list(values)}

    file: dict[str, Any] = {}
    if lens:
        file = {
            "image_width": lens.width,
            "image_height": lens.height,
            "camera_name": "camera",
            "camera_matrix": matrix(3, lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1),
            "distortion_model": lens.distortion_model,
            "distortion_coefficients": matrix(1, *lens.coefficients),
            "rectification_matrix": matrix(3, 1, 0, 0, 0, 1, 0, 0, 0, 1),
            "projection_matrix": matrix(3, lens.fx, 0, lens.cx, 0, 0, lens.fy, lens.cy, 0, 0, 0, 1, 0),
        }
    if mount:
        file["mount"] = list(astuple(mount))
    return yaml.safe_dump(file, sort_keys=False, default_flow_style=None)


def camera_message(camera: Camera) -> dict[str, Any]:
    message: dict[str, Any] = {"mount": asdict(camera.mount)} if camera.mount else {}
    if lens := camera.calibration:
        message["calibrated"] = {
            "size": {"width": lens.width, "height": lens.height},
            **{"fx": lens.fx, "fy": lens.fy, "cx": lens.cx, "cy": lens.cy},
            "distortion": "DISTORTION_" + lens.distortion_model.upper(),
            "coefficients": lens.coefficients,
        }
    elif camera.hfov_deg is not None:
        message["field_of_view"] = {"horizontal_rad": math.radians(camera.hfov_deg)}
    else:
        message["panorama" if camera.panorama else "as_in_survey"] = {}
    return message
