"""Runs what a deployment's files describe as plain processes, each on a loopback address of its own.

Only paths and addresses are rewritten. The ports are the real ones, so deployments.sh runs the tests in
an empty network namespace.
"""

import json
import os
import re
import ssl
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
DEPLOY = SOURCE / "deploy"
HOSTS = ["server", "replica-a", "replica-b", "redis", "haproxy", "prometheus", "etcd"]
ADDRESS = {name: f"127.0.1.{number}" for number, name in enumerate(HOSTS, 1)}

DOCKERFILE = (SOURCE / "Dockerfile").read_text()
IMAGE_ENVIRONMENT = dict(re.findall(r"(BEARINGS_\w+)=(\S+)", DOCKERFILE.split("\nENV ")[1]))
IMAGE_ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.M)[1])
IMAGE_HEALTH_CHECK = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", DOCKERFILE, re.M)[1])


def run(*command, **options):
    """Returns the standard output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def get(url, authority=None, token=None):
    """The status and the body, or status 0 if nothing answers."""
    tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=authority))
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"} if token else {})
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(request) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()
    except OSError:
        return 0, ""


class Container:
    """`mounts` maps its paths to ours. A file from deploy/ is rewritten like the command."""

    def __init__(self, folder, host, command, environment, mounts):
        self.address = ADDRESS[host]
        self.log = folder / f"{host}.log"
        copies = {
            inside: folder / ours.name
            for inside, ours in mounts.items()
            if ours.is_file() and ours.is_relative_to(DEPLOY)
        }
        self.mounts = mounts | copies
        for inside, copy in copies.items():
            copy.write_text(self.rewrite(mounts[inside].read_text()))
        self.environment = os.environ | {name: self.rewrite(text) for name, text in environment.items()}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                list(map(self.rewrite, command)), env=self.environment, cwd=folder, stdout=log, stderr=log
            )

    def rewrite(self, text):
        for inside, ours in self.mounts.items():
            text = text.replace(inside, str(ours))
        text = re.sub(r"0\.0\.0\.0|127\.0\.0\.1", self.address, text)
        return re.sub(rf"\b({'|'.join(HOSTS)})(?=:\d)", lambda host: ADDRESS[host[0]], text)

    def healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        return subprocess.run(IMAGE_HEALTH_CHECK, env=self.environment, capture_output=True).returncode == 0

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


class DeploymentTest(unittest.TestCase):
    """Each test has `self.site`, with a simulated room's model and drive, and credentials."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.folder / "site"
        run(SOURCE / "tests/shipping/make-site.sh", self.site, "--host", ",".join(ADDRESS.values()))
        self.authority = self.site / "server/ca.pem"

    def start(self, host, command, environment=None, mounts=None):
        container = Container(self.folder, host, command, environment or {}, mounts or {})
        self.addCleanup(container.stop)
        return container

    def eventually(self, condition, what):
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline:
                logs = [f"\n== {log.name}\n{log.read_text()[-2000:]}" for log in self.folder.glob("*.log")]
                self.fail(f"gave up waiting for {what}" + "".join(logs))
            time.sleep(0.2)

    def client(self, host, identity, *words):
        credentials = self.site / "clients" / identity
        return ["bearings", *words, f"--server={ADDRESS[host]}:50051", f"--credentials={credentials}"]

    def fleet(self, host, seconds):
        """A command that fails unless four robots are localized, and never wrongly."""
        size = ["--model=site", "--robots=4", f"--seconds={seconds}"]
        limits = ["--min-localized-pct=50", "--max-wrong-pct=0"]
        return self.client(host, "cart", "load", self.site / "drive.csv", *size, *limits)

    def assert_serves_only_the_authorised(self, host):
        run(*self.fleet(host, seconds=2))
        stranger = self.site / "clients/stranger"
        stranger.mkdir()
        (stranger / "ca.pem").write_bytes(self.authority.read_bytes())
        with self.assertRaisesRegex(AssertionError, "needs a token or a client certificate"):
            run(*self.client(host, "stranger", "models"))
