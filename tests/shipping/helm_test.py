"""deploy/helm: against a real Kubernetes API server with no nodes, and its container as a process."""

import json
import os
import secrets

import yaml
from local import ADDRESS, DEPLOY, IMAGE_ENTRYPOINT, IMAGE_ENVIRONMENT, DeploymentTest, get, run

CHART = DEPLOY / "helm/bearings"
REPLICAS = [
    "--set=replicas=2,models.accessMode=ReadWriteMany",
    "--set=redis.url=redis://redis:6379,redis.passwordSecret=redis",
    "--set-json=settings.max-waiting-bytes=2000000000",
]


def pod(*flags):
    objects = yaml.safe_load_all(run("helm", "template", "site", CHART, *flags))
    return next(item for item in objects if item["kind"] == "Deployment")["spec"]["template"]["spec"]


class HelmTest(DeploymentTest):
    def test_replicas_must_share_sessions_and_models(self):
        for flags in [], REPLICAS:
            run("helm", "lint", "--strict", CHART, *flags)
        with self.assertRaisesRegex(AssertionError, "needs redis.url"):
            pod("--set=replicas=2")
        with self.assertRaisesRegex(AssertionError, "needs models.accessMode=ReadWriteMany"):
            pod("--set=replicas=2,redis.url=redis://redis")

    def test_the_container_serves_and_answers_its_probes(self):
        (self.site / "redis").mkdir()
        password = secrets.token_hex()
        (self.site / "redis/password").write_text(password)
        self.start("redis", ["redis-server", "--bind", "0.0.0.0", "--requirepass", password, "--save", ""])

        (container,) = pod(*REPLICAS)["containers"]
        volumes = {"models": "models", "credentials": "server", "redis": "redis"}
        mounts = {each["mountPath"]: self.site / volumes[each["name"]] for each in container["volumeMounts"]}
        cpus = str(container["resources"]["requests"]["cpu"])  # The one value that Kubernetes fills in.
        environment = IMAGE_ENVIRONMENT | {each["name"]: each.get("value", cpus) for each in container["env"]}
        server = self.start("server", IMAGE_ENTRYPOINT + container["args"], environment, mounts)
        ports = {port["name"]: port["containerPort"] for port in container["ports"]}

        def probe(kind):
            ask = container[f"{kind}Probe"]["httpGet"]
            url = f"{ask['scheme'].lower()}://{server.address}:{ports[ask['port']]}{ask['path']}"
            return get(url, self.authority)[0]

        self.eventually(lambda: probe("startup") == 200, "the startup probe")
        self.assertEqual((probe("liveness"), probe("readiness")), (200, 200))
        self.assert_serves_only_the_authorised("server")
        token = (self.site / "clients/prometheus/token").read_text().strip()
        metrics = f"https://{server.address}:{ports['https']}/metrics"
        self.assertIn("\nbearings_redis_up 1", get(metrics, self.authority, token)[1])

        server.process.terminate()
        self.eventually(lambda: probe("readiness") == 503, "the drain")
        self.assertEqual(server.process.wait(60), 0)

    def start_kubernetes(self):
        """Returns the environment for its clients."""
        token, url = secrets.token_hex(), f"https://{ADDRESS['server']}:6443"
        (self.folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
        key, certificate = self.site / "server/server.key", self.site / "server/server.pem"
        self.start("etcd", ["etcd", "--data-dir=etcd"])
        flags = f"""--bind-address=0.0.0.0 --advertise-address=0.0.0.0 --endpoint-reconciler-type=none
            --etcd-servers=http://localhost:2379 --token-auth-file=tokens.csv
            --tls-cert-file={certificate} --tls-private-key-file={key}
            --service-account-key-file={certificate} --service-account-signing-key-file={key}
            --service-account-issuer={url} --disable-admission-plugins=ServiceAccount"""
        self.start("server", ["kube-apiserver", *flags.split()])
        self.eventually(lambda: get(f"{url}/readyz", self.authority, token)[0] == 200, "the API server")
        config = {
            "clusters": [
                {"name": "test", "cluster": {"server": url, "certificate-authority": str(self.authority)}}
            ],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (self.folder / "kubeconfig").write_text(json.dumps(config))
        return os.environ | {"HOME": str(self.folder), "KUBECONFIG": str(self.folder / "kubeconfig")}

    def test_kubernetes_accepts_it_under_the_restricted_pod_security_standard(self):
        cluster = self.start_kubernetes()
        run(
            "kubectl",
            "label",
            "namespace/default",
            "pod-security.kubernetes.io/enforce=restricted",
            env=cluster,
        )
        for release, flags in ("one", []), ("two", REPLICAS):
            objects = run("helm", "template", release, CHART, *flags)
            run(
                "kubectl",
                "create",
                "--validate=strict",
                "--dry-run=server",
                "-f-",
                input=objects,
                env=cluster,
            )
            run("helm", "install", release, CHART, *flags, env=cluster)
        run("helm", "upgrade", "one", CHART, "--set=image.tag=next,replicas=0", env=cluster)

        def create(spec):
            item = {"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "pod"}, "spec": spec}
            run("kubectl", "create", "-f-", input=json.dumps(item), env=cluster)

        create(pod(*REPLICAS))
        with self.assertRaisesRegex(AssertionError, "violates PodSecurity"):
            create(pod() | {"securityContext": {}})
