"""From a bag to a survey's folder."""

from __future__ import annotations

import contextlib
import csv
import math
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from bearings.bag import camera
from bearings.bag.errors import BagError
from bearings.bag.images import image_file
from bearings.bag.motion import Motion, PoseTopic
from bearings.bag.reader import Bag, frame_name, time_of
from bearings.bag.transforms import Array, flatten, is_known
from bearings.camera import Calibration, Mount, camera_file_text

Note = Callable[[str], None]

_MAX_IMAGES = 2_000_000  # A manifest's limit.
# Poses within these need no more than dropping z. Any others are left to `bearings-server train`.
_MAX_LEAN_RAD, _MAX_RISE_M = math.radians(5), 0.2


@dataclass(frozen=True)
class Choices:
    """The command's flags. None leaves the choice to the converter."""

    images: str | None = None
    camera_info: str | None = None
    poses: str | None = None
    map_frame: str | None = None
    robot_frame: str | None = None
    mount: Mount | None = None
    time_offset_s: float = 0.0


def convert(paths: Sequence[Path], out: Path, choices: Choices, note: Note) -> int:
    """Writes `out` whole or not at all, and returns how many images it lists. One image is held at a time."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BagError(f"{out} is in use. Give a new or empty folder.")
    with contextlib.closing(Bag(paths)) as bag:
        out.resolve().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".bearings-bag-", dir=out.resolve().parent) as scratch:
            draft = Path(scratch) / "survey"
            count = _write_survey(bag, draft, choices, note)
            out.mkdir(exist_ok=True)
            for path in sorted(draft.iterdir(), key=lambda path: path.name == "survey.csv"):
                path.rename(out / path.name)
    return count


def _write_survey(bag: Bag, folder: Path, choices: Choices, note: Note) -> int:
    # All that can be refused without reading the images comes first.
    topic = camera.choose_images(bag, choices.images)
    if bag.count(topic) > _MAX_IMAGES:
        raise BagError(f"{topic} has {bag.count(topic)} images, over the limit of {_MAX_IMAGES}")
    note(f"images: {topic}")
    lens = _choose_lens(bag, topic, choices, note)
    motion = Motion(bag, choices.robot_frame)
    source = None if choices.poses == "none" else motion.choose(choices.poses, choices.map_frame, note)
    if source is not None:
        motion.poses(source, np.empty(0))

    names, times = _write_images(bag, topic, folder, note)
    times += choices.time_offset_s
    frame = frame_name(bag.first(topic).header.frame_id)
    mount = choices.mount or camera.find_mount(motion.tree, motion.robot_frame, frame, times, note)
    if mount:
        note(f"mount: {','.join(f'{n:g}' for n in astuple(mount))}")
    else:
        note(f"warning: tf does not place '{frame}' on the robot. Give --mount, if it is known.")
    if lens or mount:
        (folder / "camera.yaml").write_text(camera_file_text(lens, mount))

    columns: dict[tuple[str, ...], Array] = {}
    keep = np.ones(len(times), bool)
    if source is not None:
        poses = _poses_at(motion, source, times, note)
        keep = is_known(poses)
        if _is_flat(poses[keep]):
            columns["x", "y", "yaw"] = flatten(poses)
        else:
            note("poses: they are not flat, so they go in trajectory.txt, for train to lay flat")
            _write_trajectory(folder / "trajectory.txt", times[keep], poses[keep])
    if (odometry := motion.odometry()) is not None:
        poses = motion.poses(odometry, times)
        if _is_level(poses[is_known(poses)]):
            columns["odom_x", "odom_y", "odom_yaw"] = flatten(poses)

    with (folder / "survey.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["image", "t", *(title for titles in columns for title in titles)])
        for i in np.argsort(times, kind="stable"):
            if keep[i]:
                values = (
                    f"{n:.5f}" if math.isfinite(n) else "" for rows in columns.values() for n in rows[i]
                )
                writer.writerow([names[i], f"{times[i]:.6f}", *values])
            else:
                (folder / names[i]).unlink()
    return int(keep.sum())


def _choose_lens(bag: Bag, images: str, choices: Choices, note: Note) -> Calibration | None:
    topic = camera.choose_camera_info(bag, images, choices.camera_info)
    rectified = camera.is_rectified(images)
    lens = camera.read_lens(bag.first(topic), rectified) if topic else None
    if lens:
        note(
            f"lens: {topic}"
            + (", for rectified images, which robots must then send too" if rectified else "")
        )
    else:
        note("warning: the bag has no calibration for these images. Give train a --camera or --hfov-deg.")
    return lens


def _write_images(bag: Bag, topic: str, folder: Path, note: Note) -> tuple[list[str], Array]:
    (folder / "images").mkdir(parents=True)
    names: list[str] = []
    times: list[float] = []
    total = bag.count(topic)
    for _, message, recorded_ns in bag.messages([topic]):
        if file := image_file(message):
            names.append(f"images/{len(names):06d}{file[0]}")
            times.append(time_of(message, recorded_ns))
            (folder / names[-1]).write_bytes(file[1])
            if len(names) % 100 == 0 and sys.stderr.isatty():
                print(f"{len(names)} of {total} images", end="\r", file=sys.stderr)
    if not names:
        raise BagError(f"no message of {topic} holds a whole raw, JPEG or PNG image")
    if len(names) < total:
        note(f"left out {total - len(names)} of {total} images, which are empty or damaged")
    return names, np.array(times)


def _poses_at(motion: Motion, source: PoseTopic | str, times: Array, note: Note) -> Array:
    poses = motion.poses(source, times)
    missing = int(np.sum(~is_known(poses)))
    if missing == len(times):
        span = motion.span(source)
        covered = f"run from {span[0]:.3f} to {span[1]:.3f} s" if span else "are not valid"
        raise BagError(
            f"no image has a pose: the poses {covered}, and the images from {times.min():.3f} to "
            f"{times.max():.3f} s. Are they stamped by one clock?"
        )
    if missing:
        note(f"left out {missing} of {len(times)} images, outside the poses or in their gaps or jumps")
    return poses


def _is_level(poses: Array) -> bool:
    return len(poses) > 0 and bool(np.median(poses[:, 2, 2]) >= math.cos(_MAX_LEAN_RAD))


def _is_flat(poses: Array) -> bool:
    return bool(poses[:, 2, 2].min() >= math.cos(_MAX_LEAN_RAD) and np.ptp(poses[:, 2, 3]) <= _MAX_RISE_M)


def _write_trajectory(path: Path, times: Array, poses: Array) -> None:
    """In TUM's format."""
    # A rotation's quaternion is the leading eigenvector of this matrix.
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(poses[:, :3, :3], 0, 2)
    k = [
        [a - e - i, d + b, g + c, h - f],
        [d + b, e - a - i, h + f, c - g],
        [g + c, h + f, i - a - e, d - b],
        [h - f, c - g, d - b, a + e + i],
    ]
    quaternions = np.linalg.eigh(np.moveaxis(np.array(k), 2, 0))[1][:, :, -1]
    rows = np.column_stack([times, poses[:, :3, 3], quaternions])[np.argsort(times, kind="stable")]
    np.savetxt(path, rows, fmt="%.6f", header="timestamp tx ty tz qx qy qz qw")
