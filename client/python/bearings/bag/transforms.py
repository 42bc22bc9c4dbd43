"""A tree of frames over time, as tf keeps it. Poses are 4x4 matrices, and NaN where they are not known."""

from __future__ import annotations

import math
from array import array
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bearings.bag.errors import BagError

Array: TypeAlias = NDArray[np.float64]

# The rules for gaps and jumps are those of `bearings-server train`, which docs/surveys.md explains.
_SAME_TIME_S = 1e-3
_MAX_TIME_PRODUCT = 0.02
_TOP_SPEED, _TOP_TURN_RATE_RAD, _STEP_NOISE = 5.0, 6.0, 0.2
# A transform that has hardly changed, as from map to odom, holds across a longer gap.
_STEADY_M, _STEADY_RAD, _LONGEST_STEADY_S = 0.05, math.radians(1), 10.0


def _matrices(positions: Array, quaternions: Array) -> Array:
    x, y, z, w = (quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)).T
    zero = np.zeros_like(x)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), positions[:, 0]],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), positions[:, 1]],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), positions[:, 2]],
        [zero, zero, zero, zero + 1],
    ]
    return np.moveaxis(np.array(rows), 2, 0)


@dataclass
class Edge:
    """parent_from_child."""

    static: bool = False
    _values: array[float] = field(default_factory=lambda: array("d"))

    def add(self, time_s: float, p: Any, q: Any) -> None:
        # A tracker that is lost gives zeros or NaN.
        if math.isfinite(p.x + p.y + p.z) and abs(math.hypot(q.x, q.y, q.z, q.w) - 1) < 0.05:
            self._values.extend((time_s, p.x, p.y, p.z, q.x, q.y, q.z, q.w))

    def samples(self) -> Array:
        """Rows of t x y z qx qy qz qw, by time. Of several with one time, the last to arrive."""
        rows = np.array(self._values).reshape(-1, 8)[::-1]
        return rows[np.unique(rows[:, 0], return_index=True)[1]]

    def at(self, times: Array) -> Array:
        rows = self.samples()
        if len(rows) == 0:
            return np.full((len(times), 4, 4), np.nan)
        if self.static:
            return np.repeat(_matrices(rows[-1:, 1:4], rows[-1:, 4:]), len(times), axis=0)
        after = np.searchsorted(rows[:, 0], times)
        a, b = rows[np.maximum(after - 1, 0)], rows[np.minimum(after, len(rows) - 1)]
        since, until, step_s = times - a[:, 0], b[:, 0] - times, b[:, 0] - a[:, 0]
        cosine = np.sum(a[:, 4:] * b[:, 4:], axis=1)
        cosine /= np.linalg.norm(a[:, 4:], axis=1) * np.linalg.norm(b[:, 4:], axis=1)
        b[cosine < 0, 4:] *= -1
        moved = np.linalg.norm(b[:, 1:4] - a[:, 1:4], axis=1)
        turned = 2 * np.arccos(np.minimum(np.abs(cosine), 1))
        smooth = (moved <= _TOP_SPEED * step_s + _STEP_NOISE) & (
            turned <= _TOP_TURN_RATE_RAD * step_s + _STEP_NOISE
        )
        steady = (moved <= _STEADY_M) & (turned <= _STEADY_RAD) & (step_s <= _LONGEST_STEADY_S)
        known = (step_s > 0) & (steady | (smooth & (since * until <= _MAX_TIME_PRODUCT)))
        known |= np.minimum(np.abs(since), np.abs(until)) <= _SAME_TIME_S
        # Over the short arcs that are allowed, mixing quaternions is as good as turning evenly.
        mixed = a + (b - a) * (since / np.where(step_s > 0, step_s, np.inf))[:, None]
        poses = _matrices(mixed[:, 1:4], mixed[:, 4:])
        poses[~known] = np.nan
        return poses


class TransformTree:
    def __init__(self) -> None:
        self._edges: dict[str, dict[str, Edge]] = {}  # By child, and then by parent.

    def edge(self, parent: str, child: str) -> Edge:
        edges = self._edges.setdefault(child, {})
        if parent not in edges:
            edges[parent] = Edge()
        return edges[parent]

    def frames(self) -> set[str]:
        return {*self._edges, *(parent for edges in self._edges.values() for parent in edges)}

    def ancestry(self, frame: str) -> list[str]:
        """The frame, its parent, and so on up to the root."""
        frames = [frame]
        while parents := self._edges.get(frames[-1]):
            if len(parents) > 1:
                raise BagError(f"in tf, {frames[-1]} has more than one parent: {', '.join(parents)}")
            (parent,) = parents
            if parent in frames:
                raise BagError(f"tf has a loop through {parent}")
            frames.append(parent)
        return frames

    def path(self, target: str, source: str) -> tuple[list[Edge], list[Edge]] | None:
        """The edges from each up to where they meet; None if they do not."""
        lines = self.ancestry(target), self.ancestry(source)
        if lines[0][-1] != lines[1][-1]:
            return None
        shared = set(lines[0]) & set(lines[1])
        up, down = ([next(iter(self._edges[f].values())) for f in line if f not in shared] for line in lines)
        return up, down

    def lookup(self, target: str, source: str, times: Array) -> Array:
        """target_from_source at each time."""
        path = self.path(target, source)
        if path is None:
            raise BagError(
                f"tf does not link {target} to {source}. Its frames are: {', '.join(sorted(self.frames()))}"
            )
        top_from_target, top_from_source = (_compose(edges, times) for edges in path)
        return invert(top_from_target) @ top_from_source


def _compose(edges: list[Edge], times: Array) -> Array:
    poses = np.tile(np.eye(4), (len(times), 1, 1))
    for edge in edges:
        poses = edge.at(times) @ poses
    return poses


def invert(poses: Array) -> Array:
    inverse = poses.copy()
    inverse[:, :3, :3] = poses[:, :3, :3].transpose(0, 2, 1)
    inverse[:, :3, 3:] = -inverse[:, :3, :3] @ poses[:, :3, 3:]
    return inverse


def is_known(poses: Array) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(poses).all(axis=(1, 2)))


def flatten(poses: Array) -> Array:
    """Rows of x, y, yaw."""
    return np.stack([poses[:, 0, 3], poses[:, 1, 3], np.arctan2(poses[:, 1, 0], poses[:, 0, 0])], axis=1)
