"""The dependency rules between core, server and client: in the includes, and in what is linked."""

import os
import re
import subprocess
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"])
INSTALLED = {Path(path).resolve() for path in os.environ["INSTALLED_HEADERS"].split(":")}
INSTALLED = {str(path.relative_to(SOURCE)) for path in INSTALLED}

# Every list says what is allowed, so that a new dependency is a decision. An entry is a header's prefix.
SYSTEM = ["absl/", "arpa/", "netinet/", "sys/", "fcntl.h", "poll.h", "sched.h", "semaphore.h", "unistd.h"]
FORMATS = ["core/formats/", "core/belief/answer.h", "csv.h", "yaml-cpp/"]
CODECS = ["libexif/", "spng.h", "turbojpeg.h"]
MATHEMATICS = ["Eigen/", "Spectra/", "cblas.h", "hwy/", "lapacke.h", "lbfgs.h", "oneapi/", "opencv2/"]
CORE = ["core/", *FORMATS, *CODECS, *MATHEMATICS, "nlohmann/", "xxhash.h"]
API = ["proto/", "bearings/v1/", "google/protobuf/", "grpc/", "grpcpp/"]
PLAIN_STRUCTS = [header for header in INSTALLED if header.startswith("core/")] + ["core/formats/status.h"]
LIBRARY = [*API, *PLAIN_STRUCTS, "turbojpeg.h"]
COMMANDS = ["client/", *LIBRARY, *FORMATS, "CLI/", "nlohmann/"]
SERVICES = ["hiredis/", "httplib.h", "openssl/", "prometheus/", "spdlog/"]
BACKEND = [*CORE, *SERVICES, "server/", "proto/model_notice.h", "assets.inc"]
CLIENT_FILES = [f"client/{path.name}" for path in SOURCE.glob("client/*.h")]

# What a file may include, directly or through our own headers. The first prefix of its path applies.
RULES = {
    "core/formats/": FORMATS,
    "core/features/appearance/fourier.cc": [*CORE, "fftw3.h"],  # The one user of a library under the GPL.
    "core/": CORE,
    "proto/": [*API, *PLAIN_STRUCTS],
    "client/terminal/": ["client/terminal/", "core/formats/", "CLI/"],
    "client/cli/": [*COMMANDS, "core/map/sections.h"],  # For the limit on a model's size.
    "client/sim/": COMMANDS,
    "client/": [*CLIENT_FILES, *LIBRARY],
    "server/rpc/": [*BACKEND, *API],
    "server/commands/": [*BACKEND, "client/terminal/"],
    "server/flags/": [*BACKEND, "client/terminal/", "CLI/"],
    "server/main.cc": [*BACKEND, "client/terminal/"],
    "server/": BACKEND,
}


def includes(name, found=None):
    """All that a file includes, through our headers too, apart from the standard library."""
    found = set() if found is None else found
    for header in re.findall(r'^#include ["<](.*[./].*?)[">]', (SOURCE / name).read_text(), re.M):
        if header not in found:
            found.add(header)
            if (SOURCE / header).is_file():
                includes(header, found)
    return found


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def libraries(program):
    """Those that it links itself, apart from the compiler's and Abseil's."""
    names = re.findall(r"\(NEEDED\).*\[lib(.*?)\.so", output("readelf", "--dynamic", BUILD / program))
    return {name for name in names if not re.fullmatch(r"c|m|gcc_s|stdc\+\+|.*san|absl_.*", name)}


def functions(file, kinds):
    """`kinds` are nm's: T for exported, t for local, U for called."""
    return set(re.findall(rf"^[0-9a-f ]+ [{kinds}] (.*)", output("nm", "--demangle", BUILD / file), re.M))


class LayoutTest(unittest.TestCase):
    def test_each_file_includes_only_what_its_part_may(self):
        parts = ["client", "core", "proto", "server"]
        files = [path for part in parts for kind in ("*.h", "*.cc") for path in (SOURCE / part).rglob(kind)]
        self.assertGreater(len(files), 100)
        broken = []
        for name in (str(path.relative_to(SOURCE)) for path in files):
            allowed = (*SYSTEM, *next(rule for prefix, rule in RULES.items() if name.startswith(prefix)))
            broken += [
                f"{name} reaches {header}" for header in includes(name) if not header.startswith(allowed)
            ]
        self.assertFalse(broken, "\n" + "\n".join(sorted(broken)))

    def test_the_installed_headers_are_those_that_a_robot_includes_and_need_only_abseil(self):
        needed = {header for header in includes("client/robot.h") if not header.startswith("absl/")}
        self.assertEqual(needed | {"client/robot.h"}, INSTALLED)

    def test_a_robot_links_grpc_and_turbojpeg_and_the_commands_little_more(self):
        library = {"gpr", "grpc", "grpc++", "protobuf", "turbojpeg"}
        formats = {"csv", "yaml-cpp"}
        self.assertEqual(libraries("tests/bin/example_robot"), library)
        self.assertLessEqual(libraries("bin/bearings"), library | formats)
        self.assertLessEqual(libraries("bin/bearings-sim"), library | formats | {"exif", "spng"})

    def test_no_code_crosses_between_the_server_and_the_clients(self):
        core = functions("core/libbearings_core.a", "T")
        backend = functions("server/libbearings_backend.a", "T")
        client = functions("client/libbearings_client.a", "T")
        server = functions("bin/bearings-server", "Tt")
        self.assertTrue(server & core and server & backend)
        self.assertFalse(server & client)
        for program in "tests/bin/example_robot", "bin/bearings", "bin/bearings-sim":
            linked = functions(program, "Tt")
            self.assertTrue(linked & client, program)
            self.assertFalse(linked & (core | backend), program)

    def test_the_core_calls_no_network_or_command_line_code(self):
        called = functions("core/libbearings_core.a", "U")
        self.assertTrue(any(name.startswith("fftw") for name in called))
        foreign = r"grpc|protobuf|redis|httplib|spdlog|CLI::|bearings::(server|client|terminal|v1)::"
        self.assertFalse([name for name in called if re.search(foreign, name)])

    def test_the_manual_shows_the_example_as_it_is(self):
        manual = (SOURCE / "docs/deployment.md").read_text()
        for name in "CMakeLists.txt", "robot.cc":
            self.assertTrue((SOURCE / "client/example" / name).read_text() in manual, name)


if __name__ == "__main__":
    unittest.main()
