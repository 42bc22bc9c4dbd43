"""Fleets of robots from `bearings load`: cost, latency, capacity, overload and the soak."""

import subprocess
import time

from rig import HZ, SERVER_CORE, Fleet, Process, Server, floor_us, free_port, images, on_core, row, run, table
from ways_in import decode_file


def _cost(rig, name, frames, robots, seconds, server_flags=(), client_flags=()):
    with Server(rig, rig.models(), *server_flags) as server:
        before = server.cpu_s()
        with Fleet(rig, server, frames, robots, seconds, *client_flags) as fleet:
            report = fleet.report()
        cost_us = 1e6 * (server.cpu_s() - before) / report["answered"]
    peer_us = floor_us(images(frames), decode_file)
    localized_pct = 100 * report["localized"] / report["offered"]
    row(name, robots, cost_us, peer_us, cost_us / peer_us, report["p50_ms"], report["p99_ms"], localized_pct)


def cost(rig, seconds=20):
    """The server's CPU time for each answer, with connecting and each robot's first search included."""
    table("frames", "robots", "CPU µs", "floor µs", "ratio", "p50 ms", "p99 ms", "localized %")
    _cost(rig, "160×120 JPEG", rig.drive(), 200, seconds)
    _cost(rig, "160×120 JPEG", rig.drive(), 20, seconds)
    _cost(rig, "640×480 JPEG", rig.drive((640, 480), 300), 60, seconds)

    keys = rig.folder / "credentials"
    if not keys.exists():
        run(rig.server, "credentials", keys, "--host", "127.0.0.1", "--robot", "cart")
    tls = ["--credentials", keys / "server"], ["--credentials", keys / "clients/cart"]
    _cost(rig, "160×120 JPEG, TLS", rig.drive(), 200, seconds, *tls)

    port = free_port()
    redis = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with Process(on_core(SERVER_CORE, *redis), stdout=subprocess.DEVNULL) as store:
        store.wait_for_port(port)
        _cost(rig, "160×120 JPEG, Redis", rig.drive(), 200, seconds, ["--redis", f"redis://127.0.0.1:{port}"])


def _overload(rig, robots, hz, seconds):
    ramp_s = seconds / 4
    with (
        Server(rig, rig.models()) as server,
        Fleet(rig, server, rig.drive(), robots, seconds, "--ramp-seconds", ramp_s, hz=hz) as fleet,
    ):

        def sample():
            return server.answered(), time.monotonic(), server.cpu_s(), fleet.cpu_s()

        time.sleep(0.45 * seconds)
        first, early_mb = sample(), server.megabytes()
        time.sleep(0.5 * seconds)
        answered, span_s, server_s, tester_s = (b - a for a, b in zip(first, sample(), strict=True))
        memory = f"{early_mb:.0f}, {server.megabytes():.0f}"
        report = fleet.report()
    busy = 100 * server_s / span_s, 100 * tester_s / span_s
    localized_pct = 100 * report["localized"] / report["answered"]
    row(robots, hz, answered / span_s, localized_pct, report["p99_ms"], *busy, memory)


def capacity(rig, seconds=10):
    """The most robots on one core with p99 under 50 ms, and then more than that."""
    with (
        Server(rig, rig.models()) as server,
        Fleet(
            rig, server, rig.drive(), 400, 2 + seconds / 2, "--ramp-seconds", 2, "--find-capacity"
        ) as fleet,
    ):
        report = fleet.report()
    robots = report["capacity"]
    print(f"\nCapacity: {robots} robots at {HZ} Hz, with p99 {report['p99_ms']:.0f} ms")
    table(
        "robots", "Hz", "answers/s", "localized %", "p99 ms", "server CPU %", "tester CPU %", "MB early, late"
    )
    for more, faster in ((1, 1), (1.25, 1), (3, 1), (1, 3)):
        # A larger fleet takes longer to connect and to find itself.
        _overload(rig, round(more * robots), faster * HZ, more * seconds)


def soak(rig, seconds=1200):
    """Whether memory or the cost of a frame grows while 100 robots each reconnect every 10 s."""
    table("minute", "MB", "CPU µs")
    with (
        Server(rig, rig.models()) as server,
        Fleet(
            rig, server, rig.drive(), 100, seconds + 5, "--ramp-seconds", 10, "--reconnect-seconds", 10
        ) as fleet,
    ):
        for tenth in range(1, 11):
            cpu_s, answered = server.cpu_s(), server.answered()
            time.sleep(seconds / 10)
            cost_us = 1e6 * (server.cpu_s() - cpu_s) / (server.answered() - answered)
            row(tenth * seconds / 600, server.megabytes(), cost_us)
        print(f"\n{fleet.report()}")
