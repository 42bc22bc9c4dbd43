"""The Python client against a real server."""

import math
import os
import runpy
import shutil
import signal
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from bearings import Camera, Mount, Pose, RefusedError, Robot, State, UnavailableError
from bearings._images import compress_frame, encode, shrink
from support import BIN, SOURCE, Relay, Server, distance, free_port, pose_of, read_rows, run

PATIENCE_S = 60  # For calls that should succeed, on a machine that may be busy.


def setUpModule():
    global SITE, MODELS, DRIVE, SERVER
    SITE = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    MODELS = SITE / "models"
    room = ("--room-columns", 1)
    run(BIN / "bearings-sim", "route", SITE / "survey.csv", *room)
    run(BIN / "bearings-sim", "drive", SITE / "drive.csv", "--frames", 40, *room)
    run(BIN / "bearings-sim", "episodes", SITE / "spots.csv", "--episodes", 6, "--headings", 24, *room)
    run(BIN / "bearings-server", "train", SITE / "survey.csv", "--out", MODELS / "site.model")
    DRIVE = read_rows(SITE / "drive.csv")
    SERVER = unittest.enterModuleContext(Server(MODELS))


def pixels(row):
    with Image.open(SITE / row["image"]) as image:
        return np.asarray(image)


def connect(address=None, model="site", camera=None, **options):
    camera = camera or Camera.as_in_survey()
    return Robot(address or SERVER.address, model, camera, timeout_s=PATIENCE_S, **options)


def send(robot, step, **options):
    row = DRIVE[step]
    return robot.localize(pixels(row), odometry=pose_of(row, "odom_"), time_s=float(row["t"]), **options)


def drive(robot, steps):
    return [send(robot, step) for step in steps][-1]


class Frames(unittest.TestCase):
    def test_a_drive_is_tracked_however_the_camera_is_named(self):
        cameras = [Camera.as_in_survey(), Camera(hfov_deg=70), Camera.from_file(SITE / "camera.yaml")]
        for camera in cameras:
            with self.subTest(camera), connect(camera=camera) as robot:
                answer = drive(robot, range(20))
                self.assertIs(answer.state, State.LOCALIZED)
                self.assertLess(distance(answer.pose, pose_of(DRIVE[19])), 0.05)
                by_odometry = answer.estimate.map_from_odom @ pose_of(DRIVE[19], "odom_")
                self.assertLess(distance(by_odometry, answer.pose), 1e-6)
                self.assertGreater(np.linalg.eigvalsh(answer.estimate.covariance).min(), 0)

    def test_a_mount_moves_the_robot_behind_its_camera(self):
        with connect(camera=Camera(hfov_deg=70, mount=Mount(x=0.3))) as robot:
            answer = robot.locate((SITE / DRIVE[0]["image"]).read_bytes())
        self.assertLess(distance(answer.pose, pose_of(DRIVE[0]) @ Pose(x=-0.3)), 0.05)

    def test_a_large_colour_frame_goes_as_a_small_file(self):
        large = np.dstack([np.kron(pixels(DRIVE[0]), np.ones((8, 8), np.uint8))] * 3)
        with Relay(SERVER) as relay, connect(relay.address) as robot:
            self.assertLess(distance(robot.locate(large).pose, pose_of(DRIVE[0])), 0.05)
            self.assertLess(relay.sent_bytes, 12_000)

    def test_shrinking_matches_pillows_in_any_layout(self):
        rgba = np.random.default_rng(0).integers(0, 256, (96, 128, 4), np.uint8)
        rgb = rgba[:, :, :3]
        grey = Image.fromarray(rgb).convert("L")
        expected = np.asarray(grey.reduce(4), int)
        layouts = [(rgb, "rgb"), (rgba, "rgb"), (rgb[:, :, ::-1], "bgr"), (np.asfortranarray(grey), "bgr")]
        for image, order in layouts:
            self.assertLessEqual(np.abs(shrink(image, order, (25, 19)) - expected).max(), 1)

    def test_a_noisy_frame_gives_up_quality_rather_than_take_more_of_the_link(self):
        noisy = np.random.default_rng(0).normal(128, 12, (120, 160)).astype(np.uint8)
        most_bytes = 1.9 * noisy.size / 8
        self.assertGreater(len(encode(noisy, 80)), most_bytes)
        self.assertLessEqual(len(compress_frame(noisy, "bgr", (160, 120))), most_bytes)

    def test_a_bad_frame_is_an_answer_or_names_its_cause(self):
        with connect() as robot:
            drive(robot, range(10))
            self.assertEqual(robot.localize(b"not a picture", time_s=0.91).fault.kind, "undecodable")
            self.assertEqual(robot.localize(pixels(DRIVE[9])[:60], time_s=0.92).fault.kind, "wrong_shape")
            self.assertRaisesRegex(ValueError, "float32", robot.localize, np.zeros((120, 160), np.float32))
            self.assertRaisesRegex(ValueError, "is None", robot.localize, None)
            self.assertRaisesRegex(TypeError, "not str", robot.localize, "frame.jpg")
            self.assertIsNone(send(robot, 3).pose, "a frame from the past has no pose of its own")
            self.assertIsNotNone(send(robot, 10).pose)

    def test_the_belief_can_be_reset_and_set(self):
        with connect() as robot:
            drive(robot, range(10))
            robot.reset()
            self.assertIsNone(robot.localize(None, odometry=Pose()).estimate)
            robot.set_pose(Pose(2, 3, 1))
            answer = robot.localize(None, odometry=Pose())
            self.assertEqual((answer.estimate.map_from_robot, answer.pose), (Pose(2, 3, 1), None))
            self.assertRaises(RefusedError, robot.set_pose, Pose(math.nan))


class Links(unittest.TestCase):
    def test_a_cut_link_resumes_with_its_belief(self):
        with Relay(SERVER) as relay, connect(relay.address) as robot:
            before = drive(robot, range(10))
            relay.cut()
            blind = robot.localize(None, odometry=pose_of(DRIVE[10], "odom_"), time_s=float(DRIVE[10]["t"]))
            self.assertLess(distance(blind.estimate.map_from_robot, pose_of(DRIVE[10])), 0.05)
            after = drive(robot, range(11, 15))
            self.assertEqual((after.state, after.jumps), (State.LOCALIZED, before.jumps))

    def test_a_stalled_server_misses_the_deadline_and_its_late_answer_is_not_mistaken(self):
        with Server(MODELS) as server, connect(server.address) as robot:
            drive(robot, range(10))
            server.process.send_signal(signal.SIGSTOP)
            os.waitpid(server.process.pid, os.WUNTRACED)
            for step in (10, 11):
                self.assertRaisesRegex(UnavailableError, "within 0.1 s", send, robot, step, timeout_s=0.1)
            server.process.send_signal(signal.SIGCONT)
            self.assertLess(distance(send(robot, 20).estimate.map_from_robot, pose_of(DRIVE[20])), 0.1)

    def test_another_replica_takes_over_and_the_jump_is_counted(self):
        with Server(MODELS) as first:
            port = free_port()
            robot = self.enterContext(connect([first.address, f"127.0.0.1:{port}"]))
            before = drive(robot, range(10))
        self.assertRaisesRegex(UnavailableError, "server at 127.0.0.1", send, robot, 10, timeout_s=0.3)
        with Server(MODELS, port=port):
            after = drive(robot, range(11, 25))
        self.assertIs(after.state, State.LOCALIZED)
        self.assertGreater(after.jumps, before.jumps)

    def test_a_robot_never_gets_poses_in_other_coordinates(self):
        other = SITE / "other"
        run(BIN / "bearings-server", "train", SITE / "drive.csv", "--out", other / "site.model")
        with Server(MODELS) as server:
            robot = self.enterContext(connect(server.address))
            send(robot, 0)
        with Server(other, port=server.port), self.assertRaisesRegex(RefusedError, robot.map_id) as refusal:
            send(robot, 1)
        self.assertEqual(refusal.exception.code, "FAILED_PRECONDITION")

    def test_refusals_name_their_cause(self):
        with connect(model="attic") as robot:
            self.assertRaisesRegex(RefusedError, "attic", send, robot, 0)
        with connect(camera=Camera(hfov_deg=1.2)) as robot:
            self.assertRaisesRegex(RefusedError, "field of view is 1.2", send, robot, 0)
        self.assertRaisesRegex(ValueError, "closed", send, robot, 0)

    def test_a_token_or_a_certificate_opens_a_secure_server(self):
        site = SITE / "credentials"
        run(BIN / "bearings-server", "credentials", site, "--host", "127.0.0.1", "--robot", "cart")

        def holding(*names):
            folder = Path(tempfile.mkdtemp(dir=SITE))
            for name in ("ca.pem", *names):
                shutil.copy(site / "clients/cart" / name, folder)
            return folder

        with Server(MODELS, "--credentials", site / "server") as server:
            for folder in (holding("token"), holding("client.pem", "client.key")):
                with connect(server.address, credentials=folder) as robot:
                    self.assertIsNotNone(drive(robot, range(10)).pose)
                    self.assertIsNotNone(robot.locate(pixels(DRIVE[0])).estimate)
            with (
                connect(server.address, credentials=holding()) as robot,
                self.assertRaises(RefusedError) as no,
            ):
                send(robot, 0)
            self.assertEqual(no.exception.code, "UNAUTHENTICATED")
            with connect(server.address) as robot:
                self.assertRaises(UnavailableError, send, robot, 0, timeout_s=0.3)
        self.assertRaisesRegex(FileNotFoundError, "ca.pem", connect, credentials=SITE)


class Turntable:
    """A base that turns among the frames of one spot. Its camera is covered until it first turns."""

    def __init__(self, rows):
        self.rows, self.row, self.found, self.turns = rows, rows[0], None, 0

    def frames(self):
        for _ in range(30):
            if self.found is None:
                yield pixels(self.row) if self.turns else np.full((120, 160), 128, np.uint8)

    def odometry(self):
        return pose_of(self.row, "odom_")

    def turn(self, rad):
        target = self.odometry() @ Pose(yaw=rad)
        self.row = min(self.rows, key=lambda row: abs((target.inverse() @ pose_of(row, "odom_")).yaw))
        self.turns += 1

    def drive_from(self, pose):
        self.found = pose

    def wander(self):
        pass

    stop = wander


class Example(unittest.TestCase):
    def test_the_webcam_loop_turns_until_it_is_localized(self):
        follow_advice = runpy.run_path(str(SOURCE / "client/python/examples/webcam.py"))["follow_advice"]
        rows = read_rows(SITE / "spots.csv")
        for start in range(0, len(rows), 24):
            base = Turntable(rows[start : start + 24])
            with connect() as robot:
                robot.localize(None, odometry=base.odometry())  # Connects, however long that takes.
                follow_advice(robot, base.frames(), base)
            self.assertGreater(base.turns, 0)
            self.assertLess(distance(base.found, pose_of(base.row)), 0.2)
