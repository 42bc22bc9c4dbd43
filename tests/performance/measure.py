#!/usr/bin/python3
"""Measures a build on a simulated warehouse, and prints the tables of docs/performance.md.

The server has one core and its clients another, so the machine should be otherwise idle. It needs
python3-opencv, python3-grpcio, python3-protobuf and redis-server.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

from fleets import capacity, cost, soak  # noqa: E402
from methods import methods  # noqa: E402
from rig import CLIENT_CORE, Rig  # noqa: E402
from ways_in import sessions, ways_in  # noqa: E402

PARTS = {part.__name__: part for part in (cost, capacity, ways_in, methods, sessions, soak)}
TIMED = (cost, capacity, soak)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name}: {part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--data", type=Path, help="keep the simulated data and its model here, for next time")
    parser.add_argument("--seconds", type=float, help="of each fleet's run, for cost, capacity and soak")
    options = parser.parse_args()
    os.sched_setaffinity(0, [CLIENT_CORE])
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(options.build.resolve(), (options.data or Path(scratch)).resolve())
        for part in map(PARTS.get, options.parts):
            print(f"\n## {part.__name__}")
            part(rig, **({"seconds": options.seconds} if options.seconds and part in TIMED else {}))


if __name__ == "__main__":
    main()
