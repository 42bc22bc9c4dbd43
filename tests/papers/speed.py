#!/usr/bin/python3
"""speed.py [SURVEY.csv FRAMES.csv]: times PCA and Kernel PCA beside scikit-learn's, on one core.

Both sides train from the same JPEG files. Their PCA runs twice: exactly, for the same share of the
variance, and randomized, given our number of components. For a frame, ours is the whole answer (decoding,
scoring every view and the filter) without and with advice, and theirs is `transform` alone. Without
arguments it simulates surveys of 648 and 3,012 views. It needs a build, python3-sklearn and python3-pil.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Before any library counts the cores.
os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy  # noqa: E402
from PIL import Image  # noqa: E402
from sklearn.decomposition import PCA, KernelPCA  # noqa: E402
from sklearn.metrics.pairwise import euclidean_distances  # noqa: E402

BIN = Path(__file__).resolve().parents[2] / "build/bin"


def load(manifest):
    with manifest.open() as file:
        images = [
            Image.open(manifest.parent / row["image"]).convert("L").resize((60, 60), Image.BOX)
            for row in csv.DictReader(file)
        ]
    return numpy.stack([numpy.asarray(image, numpy.float32).ravel() for image in images]) / 255


def time_theirs(solver, components, survey, frames):
    """CPU seconds to train, and microseconds a frame."""
    start = time.process_time()
    pixels = load(survey)
    if solver == "arpack":
        gamma = 0.5 / numpy.median(euclidean_distances(pixels[:: len(pixels) // 200 + 1], squared=True))
        model = KernelPCA(components, kernel="rbf", gamma=gamma, eigen_solver=solver)
    else:
        model = PCA(0.6 if solver == "full" else components, svd_solver=solver)
    model.fit(pixels)
    training_s = time.process_time() - start
    queries = load(frames)[:200]
    start = time.process_time()
    for query in queries:
        model.transform(query[None])
    return training_s, 1e6 * (time.process_time() - start) / len(queries)


def time_ours(method, survey, frames, *flags):
    command = [BIN / "bearings-server", "evaluate", frames, "--survey", survey, "--method", method, "--json"]
    return json.loads(subprocess.check_output([*command, *flags]))[0]


def compare(survey, frames):
    views = len(survey.read_text().splitlines()) - 1
    for method, solver in (("pca", "full"), ("pca", "randomized"), ("kpca", "arpack")):
        ours, advised = time_ours(method, survey, frames, "--no-advice"), time_ours(method, survey, frames)
        training_s, frame_us = time_theirs(solver, ours["components"], survey, frames)
        seconds = f"{ours['training_s']:.2f} | {training_s:.2f}"
        microseconds = f"{ours['frame_us']} | {advised['frame_us']} | {frame_us:.0f}"
        print(f"| {views} | {method}, {ours['components']} | {solver} | {seconds} | {microseconds} |")


def simulate(manifest, *flags):
    subprocess.run(
        [BIN / "bearings-sim", flags[0], manifest, *flags[1:]], check=True, stdout=subprocess.DEVNULL
    )
    return manifest


def main():
    print("| views | method | solver | training s | theirs | frame µs | with advice | theirs |")
    print("|---|---|---|---|---|---|---|---|")
    if len(sys.argv) == 3:
        return compare(Path(sys.argv[1]), Path(sys.argv[2]))
    with tempfile.TemporaryDirectory() as folder:
        frames = simulate(Path(folder, "frames.csv"), "episodes", "--within", "1,2,4,1", "--seed", "1")
        compare(
            simulate(
                Path(folder, "small.csv"),
                "grid",
                "--spacing",
                "0.5",
                "--headings",
                "24",
                "--within",
                "1,2,4,1",
            ),
            frames,
        )
        compare(simulate(Path(folder, "large.csv"), "scatter", "--views", "3012"), frames)


if __name__ == "__main__":
    main()
