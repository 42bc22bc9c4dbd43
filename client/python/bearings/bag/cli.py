"""The bearings-bag command."""

import argparse
import importlib.util
import math
import sys
from pathlib import Path

from bearings.bag.errors import BagError
from bearings.camera import Mount


def _mount(text: str) -> Mount:
    try:
        x, y, z, roll, pitch, yaw = numbers = [float(word) for word in text.split(",")]
        if all(map(math.isfinite, numbers)):
            return Mount(x, y, z, roll, pitch, yaw)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not six numbers: X,Y,Z,ROLL,PITCH,YAW")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bearings-bag",
        description="Turns a ROS 1 or ROS 2 bag into a survey: images, survey.csv and camera.yaml. "
        "Topics and frames are chosen for you where there is one clear choice.",
    )
    add = parser.add_argument
    add(
        "bags",
        nargs="+",
        type=Path,
        metavar="BAG",
        help="a .bag, .mcap or .db3 file, or a ROS 2 bag's folder",
    )
    add("--out", required=True, type=Path, metavar="FOLDER", help="a new or empty folder")
    add("--images", metavar="TOPIC", help="an Image or CompressedImage topic")
    add("--camera-info", metavar="TOPIC", help="by default the one beside the images")
    add("--poses", metavar="TOPIC", help="a pose or odometry topic, 'tf', or 'none' for frames to replay")
    add("--map-frame", metavar="FRAME", help="the fixed frame in tf; by default map, or else the tree's root")
    add("--robot-frame", metavar="FRAME", help="by default base_footprint or base_link")
    add(
        "--mount",
        type=_mount,
        metavar="X,Y,Z,ROLL,PITCH,YAW",
        help="the camera's pose on the robot, if not tf's",
    )
    add("--time-offset-s", type=float, default=0.0, metavar="S", help="added to the images' stamps")
    return parser


def main() -> None:
    words = sys.argv[1:]
    if "--mount" in words[:-1]:  # Or argparse would take a negative x for a flag.
        at = words.index("--mount")
        words[at : at + 2] = ["=".join(words[at : at + 2])]
    flags = vars(_parser().parse_args(words))
    if importlib.util.find_spec("rosbags") is None:
        sys.exit("bearings-bag: reading bags needs the rosbags package, from pip or conda-forge")
    from bearings.bag.convert import Choices, convert

    bags, out = flags.pop("bags"), flags.pop("out")
    try:
        count = convert(bags, out, Choices(**flags), lambda note: print(note, file=sys.stderr))
    except (BagError, OSError) as error:
        sys.exit(f"bearings-bag: {error}")
    except KeyboardInterrupt:
        sys.exit("bearings-bag: interrupted")
    print(f"{out / 'survey.csv'}: {count} images")
