"""deploy/systemd: systemd's own verdict, and the unit's command as a process."""

import re
import shutil

from local import DEPLOY, DeploymentTest, run

UNIT = (DEPLOY / "systemd/bearings.service").read_text()


class SystemdTest(DeploymentTest):
    def test_the_unit_is_valid_and_confined(self):
        unit = self.folder / "bearings.service"
        unit.write_text(UNIT.replace("=bearings-server", "=" + shutil.which("bearings-server")))
        run("systemd-analyze", "verify", "--recursive-errors=no", unit)
        run("systemd-analyze", "security", "--offline=true", "--threshold=15", unit)  # Of 100.

    def test_its_command_serves_and_sees_a_revocation(self):
        command = re.search(r"^ExecStart=(.*)", UNIT, re.M)[1].split()
        environment = dict(re.findall(r"^Environment=(\w+)=(.*)", UNIT, re.M))
        mounts = {"/var/lib/bearings": self.site, "/etc/bearings/credentials": self.site / "server"}
        server = self.start("server", command, environment, mounts)
        self.eventually(server.healthy, "the server")
        self.assert_serves_only_the_authorised("server")

        run("bearings-server", "credentials", self.site, "--revoke=cart")
        self.eventually(
            lambda: server.log.read_text().count("access list loaded") == 2, "the new access list"
        )
        with self.assertRaisesRegex(AssertionError, "revoked"):
            run(*self.client("server", "cart", "models"))
        self.assertEqual(server.stop(), 0)
