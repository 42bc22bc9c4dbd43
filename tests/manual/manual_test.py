"""The tutorial's commands run as they are printed, and the manual's links lead somewhere."""

import contextlib
import os
import pathlib
import re
import signal
import socket
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_the_tutorial_runs(self):
        blocks = re.findall(
            r"^```sh\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL | re.MULTILINE
        )
        port = free_port()
        script = "".join(blocks).replace(":50051", f":{port}").replace(":8080", ":0")
        with tempfile.TemporaryDirectory() as folder, open(f"{folder}/output", "w") as log:
            top = pathlib.Path(folder)
            (top / "build").mkdir()
            (top / "build/bin").symlink_to(os.environ["BEARINGS_BIN"])
            (top / "client").symlink_to(ROOT / "client")
            address = f"127.0.0.1:{port}"
            shell = subprocess.Popen(
                ["bash", "-e", "-c", script],
                cwd=top,
                env=os.environ
                | {"BEARINGS_LISTEN": address, "BEARINGS_SERVER": address, "PYTHONDONTWRITEBYTECODE": "1"},
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            try:
                shell.wait(timeout=300)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)  # A server, if the script stopped early.
            output = (top / "output").read_text()
            self.assertEqual(shell.returncode, 0, output)
            self.assertIn("Pose(x=", output)
            self.assertIn("night.csv", output.rpartition("trained in")[2])
            self.assertGreater((top / "build/tutorial/results.csv").read_text().count("localized"), 180)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        for page in ROOT.glob("docs/*.md"):
            self.assertIn(f"(docs/{page.name})", readme)


if __name__ == "__main__":
    unittest.main()
