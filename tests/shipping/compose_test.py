"""deploy/compose and deploy/monitoring, as `docker-compose config` reads them."""

import json
import re
import secrets
import socket
import subprocess
import urllib.parse
from pathlib import Path

import yaml
from local import ADDRESS, DEPLOY, IMAGE_ENTRYPOINT, IMAGE_ENVIRONMENT, DeploymentTest, get, run


def project(*flags):
    return json.loads(run("docker-compose", *flags, "config", "--format=json", cwd=DEPLOY / "compose"))


def query(expression):
    arguments = urllib.parse.urlencode({"query": expression})
    status, body = get(f"http://{ADDRESS['prometheus']}:9090/api/v1/query?{arguments}")
    assert status in (0, 200, 503), f"{expression}: {body}"
    return json.loads(body)["data"]["result"] if status == 200 else []


def dashboard_queries():
    panels = json.loads((DEPLOY / "monitoring/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    return [text.replace("$instance", ".+").replace("$__rate_interval", "1m") for text in queries]


def alert_queries():
    groups = yaml.safe_load((DEPLOY / "monitoring/alerts.yml").read_text())["groups"]
    return [rule["expr"] for group in groups for rule in group["rules"]]


def series_named_in(expression):
    """A selector for each metric, and for each label value that goes with it."""
    for metric, labels in re.findall(r"(bearings_\w+)(\{[^}]*\})?", expression):
        yield metric
        for label, values in re.findall(r'(\w+)!?=~?"([\w.|]+)"', labels):
            yield from (f'{metric}{{{label}="{value}"}}' for value in values.split("|"))


class ComposeTest(DeploymentTest):
    def up(self, *flags):
        (self.site / "metrics").mkdir()
        (self.site / "redis.password").write_text(secrets.token_hex() + "\n")
        compose = project(*flags)
        return {name: self.start_service(compose, name) for name in compose["services"]}

    def start_service(self, compose, name):
        service = compose["services"][name]
        mounts = {volume["target"]: volume["source"] for volume in service.get("volumes", [])}
        for secret in service.get("secrets", []):
            mounts[secret["target"]] = compose["secrets"][secret["source"]]["file"]
        shipped_site = str(DEPLOY / "compose/site")
        mounts = {inside: Path(ours.replace(shipped_site, str(self.site))) for inside, ours in mounts.items()}
        built = "build" in service
        command = (IMAGE_ENTRYPOINT if built else service["entrypoint"] or []) + service["command"]
        command = [word.replace("$$", "$") for word in command]
        return self.start(name, command, IMAGE_ENVIRONMENT if built else {}, mounts)

    def test_every_container_is_confined_and_only_grpc_is_public(self):
        for name, service in project("--profile=*")["services"].items():
            with self.subTest(name):
                self.assertTrue(service["read_only"])
                self.assertEqual(service["cap_drop"], ["ALL"])
                self.assertNotIn(service["user"].split(":")[0], ["0", "root"])
                for port in service.get("ports", []):
                    self.assertTrue(port["target"] == 50051 or port["host_ip"] == "127.0.0.1")

    def test_the_default_is_one_server(self):
        containers = self.up()
        self.assertEqual(list(containers), ["server"])
        self.eventually(containers["server"].healthy, "the server")
        self.assert_serves_only_the_authorised("server")
        self.assertEqual(containers["server"].stop(), 0)

    def test_replicas_are_balanced_monitored_and_take_over(self):
        containers = self.up("--profile=replicas")
        self.eventually(lambda: len(query("bearings_redis_up == 1")) == 2, "both replicas to reach Redis")
        run("haproxy", "-c", "-f", self.folder / "haproxy.cfg")
        run("promtool", "check", "config", self.folder / "prometheus.yml")
        with socket.create_connection((ADDRESS["redis"], 6379)) as redis:
            redis.sendall(b"PING\r\n")
            self.assertIn(b"NOAUTH", redis.recv(100))
        self.assert_serves_only_the_authorised("haproxy")

        robots = subprocess.Popen(self.fleet("haproxy", seconds=300), stderr=subprocess.DEVNULL)
        self.addCleanup(robots.wait)
        self.addCleanup(robots.kill)
        self.eventually(lambda: len(query('bearings_sessions{state="localized"} > 0')) == 2, "robots on both")
        for expression in dashboard_queries():
            self.eventually(lambda expression=expression: query(expression), f"data for {expression}")
        for expression in dashboard_queries() + alert_queries():
            for series in series_named_in(expression):
                self.assertTrue(query(series), f"the server does not export {series}")

        self.assertEqual(containers["replica-a"].stop(), 0)
        on_b = f'instance="{ADDRESS["replica-b"]}:8080"'
        self.eventually(
            lambda: query(f'bearings_sessions{{state="localized", {on_b}}} == 4'), "all robots on b"
        )
        self.assertTrue(query(f'bearings_events_total{{event="session_resumed", {on_b}}} > 0'))
        self.assertIn("robots/a is DOWN", containers["haproxy"].log.read_text())
