"""One robot, through code generated from the protos: each kind of frame and call, and a session's memory."""

import importlib
import queue
import shutil
import statistics
import sys
import time
from pathlib import Path

import cv2
import grpc
import numpy
from rig import Fleet, Server, floor_us, images, row, rows, run, table

PROTOS = Path(__file__).resolve().parents[2] / "proto"
CAMERA = {"field_of_view": {"horizontal_rad": numpy.radians(70)}, "mount": {"z": 0.6}}
ROBOT = {"model": {"name": "site"}, "setup": {"cameras": [CAMERA]}}


def decode_file(data):
    return cv2.imdecode(numpy.frombuffer(data, numpy.uint8), cv2.IMREAD_GRAYSCALE)


class Robot:
    def __init__(self, rig, server):
        plugin = f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"
        out = ["--python_out", rig.folder, "--grpc_out", rig.folder]
        run("protoc", f"-I{PROTOS}", plugin, *out, *PROTOS.glob("bearings/v1/*.proto"))
        sys.path.insert(0, str(rig.folder))
        self.api = importlib.import_module("bearings.v1.localization_pb2")
        self.localized = importlib.import_module("bearings.v1.answer_pb2").STATE_LOCALIZED
        stubs = importlib.import_module("bearings.v1.localization_pb2_grpc")
        channel = grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)])
        self.service = stubs.LocalizationServiceStub(channel)

    def stream(self, frames):
        """Yields each frame's answer. The session is left behind, as if the link had dropped."""
        requests = queue.SimpleQueue()
        responses = self.service.Localize(iter(requests.get, None))
        requests.put(self.api.LocalizeRequest(open=ROBOT))
        next(responses)
        for frame in frames:
            requests.put(self.api.LocalizeRequest(frame=frame))
            yield next(responses).answer
        requests.put(None)

    def single(self, frames):
        for frame in frames:
            yield self.service.Locate(self.api.LocateRequest(**ROBOT, image=frame["image"])).answer


def _frames(manifest, pictures):
    return [
        {
            "sequence": number,
            "capture_time_ns": round(float(line["t"]) * 1e9),
            "odometry": {"odom_from_robot": {key: float(line[f"odom_{key}"]) for key in ("x", "y", "yaw")}},
            "image": picture,
        }
        for number, (line, picture) in enumerate(zip(rows(manifest), pictures, strict=True), 1)
    ]


def _encodings(manifest):
    """Yields a name, the manifest's images in that encoding, and how the peer makes one grey."""
    jpegs = images(manifest)
    greys = [decode_file(jpeg) for jpeg in jpegs]
    height, width = greys[0].shape
    yield "JPEG", [{"data": jpeg} for jpeg in jpegs], decode_file
    yield "PNG", [{"data": cv2.imencode(".png", grey)[1].tobytes()} for grey in greys], decode_file

    def raw(encoding, pixels):
        layout = {"encoding": encoding, "size": {"width": width, "height": height}}
        return [{"data": each.tobytes(), "raw": layout} for each in pixels]

    def shaped(data):
        return numpy.frombuffer(data, numpy.uint8).reshape(height, width, -1)

    yield "raw grey", raw("mono8", greys), shaped
    colours = raw("bgr8", (cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR) for grey in greys))
    yield "raw colour", colours, lambda data: cv2.cvtColor(shaped(data), cv2.COLOR_BGR2GRAY)


def _time(server, robot, answers):
    """The server's CPU µs for each answer after the first, the median round trip, and the share claimed."""
    next(answers)
    before, times, claims = server.cpu_s(), [time.monotonic()], 0
    for answer in answers:
        times.append(time.monotonic())
        claims += answer.state == robot.localized
    trips = numpy.diff(times)
    return 1e6 * (server.cpu_s() - before) / len(trips), 1e3 * statistics.median(trips), claims / len(trips)


def ways_in(rig):
    """Each encoding and size, on a stream and as single calls. The server wakes for every frame."""
    table("frame", "KB", "floor µs", "stream µs", "ratio", "round trip ms", "single call µs", "localized %")
    with Server(rig, rig.models()) as server:
        robot = Robot(rig, server)
        for size, count in (((160, 120), 200), ((640, 480), 100), ((1920, 1080), 25)):
            manifest = rig.drive(size, count)
            for name, pictures, decode in _encodings(manifest):
                frames, files = _frames(manifest, pictures), [picture["data"] for picture in pictures]
                stream_us, trip_ms, claimed = min(
                    _time(server, robot, robot.stream(frames)) for _ in range(2)
                )
                single_us = _time(server, robot, robot.single(frames))[0]
                peer_us, kilobytes = floor_us(files, decode), statistics.mean(map(len, files)) / 1e3
                stream = stream_us, stream_us / peer_us, trip_ms
                row(f"{size[0]}×{size[1]} {name}", kilobytes, peer_us, *stream, single_us, 100 * claimed)


def sessions(rig, count=10_000):
    """Resident memory for each session that has tracked three frames, without a connection and with one."""
    table("sessions", "connected", "KB each")
    manifest = rig.drive()
    frames = _frames(manifest, [{"data": jpeg} for jpeg in images(manifest)])
    with Server(rig, rig.models()) as server:
        robot, before = Robot(rig, server), server.megabytes()
        for session in range(count):
            start = session % (len(frames) - 3)
            list(robot.stream(frames[start : start + 3]))
        row(count, "no", 1e3 * (server.megabytes() - before) / count)
    with Server(rig, rig.models()) as server:
        before = server.megabytes()
        with Fleet(rig, server, manifest, count, 44, "--ramp-seconds", 28, hz=0.25) as fleet:
            time.sleep(43)
            row(count, "yes", 1e3 * (server.megabytes() - before) / count)
            if errors := fleet.report()["errors"]:
                raise SystemExit(f"{errors} frames failed, so not every robot was connected")
