"""A bag's topics and messages."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from bearings.bag.errors import BagError


class Bag:
    """One recording, in one file or several. Messages are read as they are needed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._name = ", ".join(map(str, paths))
        for path in paths:
            path.stat()
        with self._reading():
            # Bags from before ROS 2 Iron do not hold their types, and those used here have not changed since.
            self._reader = AnyReader(paths, default_typestore=get_typestore(Stores.ROS2_HUMBLE))
            self._reader.open()
        self._kinds = {c.topic: c.msgtype.rpartition("/")[2] for c in self._reader.connections if c.msgcount}

    def close(self) -> None:
        self._reader.close()

    def topics(self, *kinds: str) -> list[str]:
        """Those with messages of these types, which are named without their packages."""
        return sorted(topic for topic, kind in self._kinds.items() if kind in kinds)

    def count(self, topic: str) -> int:
        return sum(c.msgcount for c in self._reader.connections if c.topic == topic)

    def named(self, topic: str, flag: str, *kinds: str) -> str:
        """The topic that a flag names, with or without its first slash."""
        options = self.topics(*kinds)
        for option in options:
            if option.lstrip("/") == topic.lstrip("/"):
                return option
        listed = ", ".join(options) or "none"
        raise BagError(f"{flag} is {topic}, but the bag's topics of type {' or '.join(kinds)} are: {listed}")

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, Any, int]]:
        """The topic, the message and when it was recorded, in nanoseconds."""
        connections = [c for c in self._reader.connections if c.topic in topics]
        if not connections:  # rosbags would take that to mean all of them.
            return
        with self._reading():
            for connection, recorded_ns, raw in self._reader.messages(connections):
                yield connection.topic, self._reader.deserialize(raw, connection.msgtype), recorded_ns

    def first(self, topic: str) -> Any:
        return next(self.messages([topic]))[1]

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A damaged file raises whatever its decompressor or database does.
            raise BagError(
                f"cannot read {self._name}: {error}\nIf the recording was cut short, `rosbag reindex`, "
                "`ros2 bag reindex` or `mcap recover` may repair it."
            ) from error


def time_of(message: Any, recorded_ns: int) -> float:
    """In seconds. Some drivers leave the stamp at zero, and the time of recording is the next best."""
    stamp = message.header.stamp
    return float(stamp.sec + stamp.nanosec / 1e9) or recorded_ns / 1e9


def frame_name(frame_id: str) -> str:
    return frame_id.lstrip("/")
