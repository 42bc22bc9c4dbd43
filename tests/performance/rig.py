"""What the measurements share: simulated data, a server on one core, a fleet on another, and the peer."""

import contextlib
import csv
import json
import os
import resource
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

import cv2

SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]
MOUNT = ["--mount", "0,0,0.6,0,0,0"]
HZ = 10


def on_core(core, *words):
    return ["taskset", "-c", str(core), *map(str, words)]


def run(*words):
    """Returns what the command printed, and its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(done.args)}\n{done.stderr}")
    return done.stdout, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def rows(manifest):
    with manifest.open() as file:
        return list(csv.DictReader(file))


def images(manifest):
    return [(manifest.parent / row["image"]).read_bytes() for row in rows(manifest)]


def floor_us(frames, decode):
    """The peer: CPU µs to decode a frame to grey and extract ORB features, before any matching."""
    cv2.setNumThreads(0)
    small = decode(frames[0]).shape[1] < 320  # ORB's usual border and pyramid would leave little of it.
    tuning = {"nlevels": 4, "edgeThreshold": 15, "patchSize": 15, "fastThreshold": 10} if small else {}
    orb = cv2.ORB_create(**tuning)
    passes = []
    for _ in range(3):
        start = time.thread_time()
        for frame in frames:
            orb.detectAndCompute(decode(frame), None)
        passes.append(time.thread_time() - start)
    return 1e6 * min(passes) / len(frames)


class Process:
    """A child that is ended with its `with` block."""

    def __init__(self, words, **options):
        self.child = subprocess.Popen(words, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.terminate()
        self.child.wait()

    def cpu_s(self):
        return time.clock_gettime((~self.child.pid << 3) | 2)  # As clock_getcpuclockid(3) has it.

    def megabytes(self):
        pages = Path(f"/proc/{self.child.pid}/statm").read_text().split()[1]
        return int(pages) * resource.getpagesize() / 1e6

    def wait_for_port(self, port):
        while self.child.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.002)
        raise SystemExit(f"{' '.join(self.child.args)} did not start")


class Server(Process):
    """Serves a folder of models with default settings. Its log goes to a file, as in use."""

    def __init__(self, rig, models, *flags):
        port, self.http = free_port(), f"127.0.0.1:{free_port()}"
        self.address = f"127.0.0.1:{port}"
        serve = [rig.server, "serve", "--models", models, "--listen", self.address, "--http", self.http]
        start = time.monotonic()
        with tempfile.TemporaryFile() as log:
            super().__init__(on_core(SERVER_CORE, *serve, *flags), stderr=log)
        self.wait_for_port(port)
        self.start_s = time.monotonic() - start

    def answered(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        lines = direct.open(f"http://{self.http}/metrics").read().decode().splitlines()
        waits = 'bearings_stage_seconds_count{stage="wait"}'
        return next(float(line.split()[-1]) for line in lines if line.startswith(waits))


class Fleet(Process):
    """`bearings load` against a server's model named "site"."""

    def __init__(self, rig, server, frames, robots, seconds, *flags, hz=HZ):
        load = [rig.client, "load", frames, "--server", server.address, "--model", "site", *MOUNT, "--json"]
        size = ["--robots", robots, "--hz", hz, "--seconds", seconds]
        super().__init__(on_core(CLIENT_CORE, *load, *size, *flags), stdout=subprocess.PIPE)

    def report(self):
        return json.loads(self.child.communicate()[0])


class Rig:
    """A build's programs, and a simulated warehouse whose files are made when first asked for."""

    def __init__(self, build, folder):
        self.client, self.server = build / "bin/bearings", build / "bin/bearings-server"
        self.sim, self.folder = build / "bin/bearings-sim", folder

    def simulate(self, name, command, *flags):
        manifest = self.folder / name / "frames.csv"
        if not manifest.exists():
            run(self.sim, command, manifest, "--layout", "warehouse", *flags)
        return manifest

    def drive(self, size=(160, 120), frames=600):
        shape = ["--width", size[0], "--height", size[1], "--frames", frames]
        return self.simulate(f"drive-{size[0]}-{frames}", "drive", "--seed", 1, *shape)

    def models(self):
        """A folder with the default method's model of a route through the warehouse."""
        model = self.folder / "models/site.model"
        if not model.exists():
            run(self.server, "train", self.simulate("route", "route"), "--out", model, *MOUNT)
        return model.parent


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells):
    def text(cell):
        if isinstance(cell, str):
            return cell
        return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"

    print("| " + " | ".join(map(text, cells)) + " |", flush=True)
