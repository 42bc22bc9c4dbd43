"""The package as pip installs it."""

import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from bearings import _api
from support import SOURCE, run


def declarations(files):
    for file in files:
        for message in file.message_type:
            yield from (f"{message.name} {field}" for field in message.field)
        for enum in file.enum_type:
            yield from (f"{enum.name} {value}" for value in enum.value)


class Package(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_it_installs_offline_with_its_data_and_its_command(self):
        source = shutil.copytree(SOURCE / "client/python", self.scratch / "source")
        target = self.scratch / "installed"
        offline = ("--no-build-isolation", "--no-index", "--no-deps")
        run(sys.executable, "-m", "pip", "install", *offline, "--target", target, source)
        installed = {"env": {"PYTHONPATH": str(target)}, "cwd": self.scratch}
        self.assertIn(str(target), run(sys.executable, "-c", "import bearings; print(bearings)", **installed))
        self.assertIn("--camera-info", run(target / "bin/bearings-bag", "--help", **installed))
        self.assertTrue((target / "bearings/py.typed").exists())

    def test_its_descriptors_agree_with_the_protos(self):
        fresh = self.scratch / "api.binpb"
        run("protoc", f"-I{SOURCE}/proto", "--include_imports", "-o", fresh, "bearings/v1/localization.proto")
        current = set(declarations(FileDescriptorSet.FromString(fresh.read_bytes()).file))
        self.assertEqual(set(declarations(_api.FILES)) - current, set(), "see bearings/_api.py")
