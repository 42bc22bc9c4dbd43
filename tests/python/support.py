"""Real programs on loopback, for the Python package's tests."""

import contextlib
import csv
import os
import socket
import subprocess
import threading
import time
from pathlib import Path

from bearings import Pose

SOURCE = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("BEARINGS_BIN", SOURCE / "build/bin"))


def run(*words, **options):
    """Returns all that a command prints, and fails the test unless it succeeds."""
    done = subprocess.run(
        list(map(str, words)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def read_rows(manifest):
    with open(manifest, newline="") as file:
        return list(csv.DictReader(file))


def pose_of(row, prefix=""):
    return Pose(*(float(row[prefix + name]) for name in ("x", "y", "yaw")))


def distance(a, b):
    return abs(complex(a.x - b.x, a.y - b.y))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, models, *flags, port=None):
        self.port = port or free_port()
        self.address = f"127.0.0.1:{self.port}"
        words = [BIN / "bearings-server", "serve", "--models", models, "--listen", self.address, *flags]
        self.process = subprocess.Popen(words, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.02)
        raise AssertionError("the server did not start")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


class Relay:
    """A link to a server that can be cut, and counts what the robot sends."""

    def __init__(self, server):
        self.sent_bytes = 0
        self._target = ("127.0.0.1", server.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends = []
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        ends, self._ends = self._ends, []
        for end in ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                robot, server = self._listener.accept()[0], socket.create_connection(self._target)
                self._ends += [robot, server]
                for ends in ((robot, server, 1), (server, robot, 0)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink, counted):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                self.sent_bytes += counted * len(data)
                sink.sendall(data)
