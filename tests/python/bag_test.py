"""From a bag to a served map, and on to evo. It needs rosbags and evo, so .ci/run runs it."""

import math
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
from PIL import Image

from bag_writer import CAMERA_FRAME, START_S, BagWriter, about
from bearings import Camera, Mount, Pose
from bearings.bag.convert import Choices, convert
from bearings.bag.errors import BagError
from support import BIN, Server, distance, pose_of, read_rows, run

MOUNT = Mount(x=0.2, z=0.6, pitch=-0.15)
IMAGES, INFO = "/camera/image_raw", "/camera/camera_info"


def setUpModule():
    global SITE, LOG, LENS
    SITE = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    flags = ("--room-columns", 1, "--mount", ",".join(map(str, astuple(MOUNT))))
    run(BIN / "bearings-sim", "drive", SITE / "log.csv", "--frames", 1501, "--step-s", 1 / 60, *flags)
    LOG = read_rows(SITE / "log.csv")
    LENS = Camera.from_file(SITE / "camera.yaml").calibration


def record(bag, frames, write_pose, images=IMAGES, frame=CAMERA_FRAME):
    """Poses and images take turns, so no image has a pose of its own time."""
    for i, row in enumerate(LOG[: 2 * frames + 1]):
        if i % 2:
            bag.image(images, float(row["t"]), SITE / row["image"], frame)
        else:
            write_pose(float(row["t"]), pose_of(row))


def record_navigation(bag, frames=31, **options):
    """31 frames end on a correction, which come twice a second."""
    bag.mount(MOUNT.x, MOUNT.z, MOUNT.pitch)
    bag.camera_info(INFO, LENS)
    record(bag, frames, lambda t, pose: bag.navigation(t, pose, round(t * 60) % 30 == 0), **options)


class Bags(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.bag = self.scratch / "run"

    def convert(self, path=None, **choices):
        self.out = Path(tempfile.mkdtemp(dir=self.scratch))
        notes = []
        convert([path or self.bag], self.out, Choices(**choices), notes.append)
        return "\n".join(notes)

    def assert_refused(self, words, **choices):
        self.assertRaisesRegex(BagError, words, self.convert, **choices)
        self.assertEqual([*self.out.iterdir(), *self.scratch.glob(".*")], [])

    def assert_drive(self, count):
        rows = read_rows(self.out / "survey.csv")
        self.assertEqual(len(rows), count)
        for row in rows:
            error = pose_of(LOG[round((float(row["t"]) - START_S) * 60)]).inverse() @ pose_of(row)
            self.assertLess(distance(error, Pose()) + abs(error.yaw), 0.02)

    def camera(self):
        return Camera.from_file(self.out / "camera.yaml")

    def test_every_kind_of_bag_gives_the_same_survey(self):
        for name, storage in (("one.bag", None), ("mcap", "MCAP"), ("sqlite", "SQLITE3")):
            with BagWriter(self.scratch / name, storage) as bag:
                record_navigation(bag)
        for name in ("one.bag", "mcap", "mcap/mcap.mcap", "sqlite", "sqlite/sqlite.db3"):
            with self.subTest(name):
                self.assertIn("poses: tf, of base_footprint in map", self.convert(self.scratch / name))
                self.assert_drive(30)
                self.assertEqual(self.camera(), Camera(calibration=LENS, mount=MOUNT))
                row = read_rows(self.out / "survey.csv")[9]
                self.assertLess(distance(Pose(5, -2, 2.5) @ pose_of(row, "odom_"), pose_of(row)), 1e-3)

    def test_a_bag_without_its_types_is_read_as_humble_wrote_it(self):
        with BagWriter(self.bag, "SQLITE3") as bag:
            record_navigation(bag)
        with closing(sqlite3.connect(self.bag / "run.db3")) as database:
            database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3")
        self.convert()
        self.assert_drive(30)

    def test_a_pose_topic_is_preferred_to_odometry_and_a_goal_is_no_pose(self):
        def write_pose(t, pose):
            bag.navigation(t, pose, with_correction=False)
            bag.pose("/goal_pose", t, "map", Pose(9, 9))
            bag.pose("/marker/pose", t, "base_footprint", Pose(1))
            if not 0.2 < t < 0.8:
                bag.pose("/slam/pose", t, "map", pose)

        with BagWriter(self.bag) as bag:
            record(bag, 30, write_pose, IMAGES + "/compressed")
        notes = self.convert()
        self.assertRegex(notes, "(?s)no calibration.*poses: /slam/pose.*does not place.*left out 16 of 30")
        self.assert_drive(14)
        self.assertEqual((self.out / "images/000000.jpg").read_bytes(), (SITE / LOG[1]["image"]).read_bytes())
        self.assertIn("warning: odometry drifts", self.convert(poses="tf"))

    def test_a_sensors_odometry_is_carried_to_the_robot(self):
        lidar = Pose(-0.3, 0.1, math.pi)
        with BagWriter(self.bag) as bag:
            bag.mount(MOUNT.x, MOUNT.z, MOUNT.pitch)
            bag.transform(0, "base_link", "lidar", (lidar.x, lidar.y, 0), about("z", lidar.yaw), "/tf_static")
            record(
                bag,
                30,
                lambda t, pose: bag.pose("/lio", t, "world", pose @ lidar, "lidar"),
                frame="camera_link",
            )
        self.assertIn("taking camera_link to have x ahead", self.convert())
        self.assert_drive(30)
        self.assertEqual(self.camera(), Camera(mount=MOUNT))

    def test_a_cameras_own_poses_are_left_for_train_to_lay_flat(self):
        def write_pose(t, pose):
            c, s = math.cos(pose.yaw / 2) / 2, math.sin(pose.yaw / 2) / 2
            bag.pose("/orb/pose", t, "map", pose, rotation=(-c - s, c - s, s - c, c + s))

        with BagWriter(self.bag) as bag:
            record(bag, 300, write_pose)
        self.convert()
        trained = run(BIN / "bearings-server", "train", self.out, "--out", self.scratch / "a.model")
        self.assertIn("Read the trajectory as the camera's, with z up", trained)

    def test_what_is_ambiguous_or_wrong_is_asked_about(self):
        with BagWriter(self.bag) as bag:
            record_navigation(bag)
            bag.raw("/camera/depth", 0, np.zeros((120, 320), np.uint8), 160, "16UC1")
            bag.image("/camera/image_rect", 0.1, SITE / LOG[0]["image"])
            bag.pose("/late", 1000, "map", Pose())
        self.assert_refused("--images: /camera/image_raw, /camera/image_rect$")
        self.assert_refused("are: /camera/depth, /camera/image_raw", images="/front")
        self.assert_refused("encoding is '16UC1'", images="camera/depth")
        self.assert_refused("the poses run from 1700001000.000", images=IMAGES, poses="/late")
        self.assert_refused("tf does not link earth to base_footprint", images=IMAGES, map_frame="earth")
        self.convert(images="/camera/image_rect")
        self.assertEqual(self.camera().calibration, replace(LENS, fx=90, fy=90))
        self.assertRaisesRegex(BagError, "is in use", convert, [self.bag], self.out, Choices(), print)
        file = self.bag / "run.mcap"
        os.truncate(file, file.stat().st_size // 2)
        self.assert_refused("cut short")

    def test_a_camera_that_pans_is_refused(self):
        def write_pose(t, pose):
            bag.planar(t, "map", "base_link", pose)
            bag.planar(t, "base_link", "head", Pose(yaw=t))

        with BagWriter(self.bag) as bag:
            record(bag, 30, write_pose, frame="head")
        self.assert_refused("head moves on base_link")

    def test_a_loop_closure_is_warned_of(self):
        def write_pose(t, pose):
            bag.planar(t, "odom", "base_link", pose)
            bag.planar(t, "map", "odom", Pose(x=0.8 * (t > 1.2)))

        with BagWriter(self.bag) as bag:
            record(bag, 60, write_pose)
        self.assertIn("jumps by 0.80 m", self.convert())

    def test_raw_encodings_give_the_same_picture(self):
        with Image.open(SITE / LOG[0]["image"]) as file:
            grey = np.asarray(file)
        other = np.full_like(grey, 128)
        layouts = {
            "mono8": (np.pad(grey, ((0, 0), (0, 7))), 160),
            "rgba8": (np.dstack([grey, grey, grey, other]), 160),
            "yuv422": (np.dstack([other, grey]), 160),
            "yuv422_yuy2": (np.dstack([grey, other]), 160),
            "mono16": (np.dstack([other, grey]), 160),
            "bayer_rggb8": (np.kron(grey, np.ones((2, 2), np.uint8)), 320),
        }
        with BagWriter(self.bag) as bag:
            for encoding, (rows, width) in layouts.items():
                bag.raw(f"/{encoding}", 0, rows, width, encoding)
        for encoding in layouts:
            self.convert(images=encoding, poses="none")
            with Image.open(self.out / "images/000000.jpg") as file:
                self.assertLess(np.abs(np.asarray(file, int) - grey).mean(), 2, encoding)

    def test_a_bag_becomes_a_served_map_whose_replay_evo_scores(self):
        with BagWriter(self.bag) as bag:
            record_navigation(bag, 750)
        survey, models = self.scratch / "hall", self.scratch / "models"
        run(sys.executable, "-m", "bearings.bag", self.bag, "--out", survey)
        trained = run(BIN / "bearings-server", "train", survey, "--out", models / "hall.model")
        self.assertRegex(trained, r"Thinned 750 frames to \d\d views")
        estimate, truth = self.scratch / "estimate.txt", self.scratch / "truth.txt"
        with Server(models) as server:
            run(
                BIN / "bearings",
                "replay",
                survey,
                "--server",
                server.address,
                "--model",
                "hall",
                "--tum",
                estimate,
            )
        poses = ((START_S + float(row["t"]), pose_of(row)) for row in LOG)
        np.savetxt(truth, [(t, pose.x, pose.y, 0, *about("z", pose.yaw)) for t, pose in poses])
        self.assertGreater(len(np.loadtxt(estimate)), 700)
        evo_ape = Path(sys.executable).with_name("evo_ape")
        for relation, most in (("trans_part", 0.03), ("angle_deg", 0.5)):
            scores = run(evo_ape, "tum", truth, estimate, "-r", relation, env={"HOME": str(self.scratch)})
            self.assertLess(float(re.search(r"rmse\s+(\S+)", scores)[1]), most)

    def test_the_command_fails_without_a_traceback(self):
        words = [
            sys.executable,
            "-m",
            "bearings.bag",
            self.scratch / "gone.bag",
            "--out",
            self.scratch / "out",
        ]
        done = subprocess.run(words, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"^bearings-bag: .*No such file.*gone.bag'\n$")
