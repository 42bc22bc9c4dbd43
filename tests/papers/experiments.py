#!/usr/bin/python3
"""Repeats the experiments of docs/papers.md: prints its tables and draws its plots in docs/papers/.

It needs a build with the tests, and python3-matplotlib.
"""

import json
import statistics
import subprocess
from pathlib import Path

import matplotlib

matplotlib.use("svg")
from matplotlib import pyplot  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
PLOTS = ROOT / "docs/papers"
BLUE, ORANGE, GREY = "#1f6fb2", "#d9730d", "#8a8a8a"
STYLES = {
    "paper": (ORANGE, "-"),
    "paper's PCA": (ORANGE, ":"),
    "default": (BLUE, "-"),
    "refined": (GREY, "--"),
    "shrunk PCA": (BLUE, ":"),
}


def print_table(titles, rows):
    for row in [titles, ["---"] * len(titles), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print()


def print_classification(results):
    groups = {}
    for row in results:
        groups.setdefault((not row["papers_rule"], -row["spacing"]), {}).setdefault(row["method"], []).append(
            row
        )
    table = []
    for (default, spacing), methods in sorted(groups.items()):
        for method, rows in methods.items():
            right, accepted, frames, components, seconds, views = (
                statistics.mean(row[key] for row in rows)
                for key in ("right", "accepted", "frames", "components", "training_s", "views")
            )
            names = ["default" if default else "paper", f"{-spacing:g} m, {views:.0f} views", method]
            shares = [f"{share:.1f}" for share in (right, accepted - right, 100 - accepted)]
            table.append([*names, *shares, f"{frames:.1f}", f"{components:.0f}", f"{seconds:.2f}"])
    print_table(
        [
            "settings",
            "grid",
            "method",
            "right %",
            "not right %",
            "unknown %",
            "frames",
            "components",
            "training s",
        ],
        table,
    )


def print_risks(title, risks):
    counts = (1, 2, 3, 5, 10)
    table = [
        [
            name,
            *(
                ", ".join(f"{curves[kind][count - 1]:.2f}" for count in counts)
                for kind in ("training", "held_out")
            ),
        ]
        for name, curves in risks["recipes"].items()
    ]
    print_table([title, "training risk at 1, 2, 3, 5, 10 features", "held-out risk"], table)


def print_served(rows):
    keys = {
        "components": ".0f",
        "right_pct": ".1f",
        "claimed_pct": ".1f",
        "wrong_pct": ".1f",
        "median_error": ".2f",
        "median_heading_deg": ".1f",
    }
    table = [
        [
            row["model"],
            "aligned" if row["aligned"] else "turned, relit",
            *(format(row[key], form) for key, form in keys.items()),
        ]
        for row in rows
    ]
    print_table(
        ["method", "frames", "features", "right %", "claimed %", "wrong %", "median m", "heading °"], table
    )


def save(figure, name):
    figure.savefig(PLOTS / name, metadata={"Date": None, "Creator": None})


def plot_posteriors(episode):
    beliefs = episode["beliefs"][:8]
    figure, axes = pyplot.subplots(1, len(beliefs), figsize=(9, 2.3), sharey=True, layout="constrained")
    for frame, (axis, belief) in enumerate(zip(axes, beliefs, strict=True)):
        colours = [ORANGE if place == episode["nearest_place"] else BLUE for place in range(len(belief))]
        axis.bar(range(len(belief)), belief, color=colours)
        axis.set(title=f"turned {15 * frame}°", xlabel="place", ylim=(0, 1))
    axes[0].set_ylabel("belief")
    save(figure, "posterior.svg")


def plot_first_feature(risks):
    figure, axes = pyplot.subplots(1, 3, figsize=(9, 3), layout="constrained")
    for axis, name in zip(axes, ("paper's PCA", "paper", "default"), strict=True):
        for part, label, colour in (("frames", "held out", ORANGE), ("survey", "survey", BLUE)):
            axis.plot(
                risks[f"{part}_y"],
                risks["recipes"][name][f"{part}_feature"],
                "+",
                ms=3,
                c=colour,
                label=label,
            )
        axis.set(title=name, xlabel="y, m")
    axes[0].set_ylabel("first feature")
    axes[1].legend()
    save(figure, "first-feature.svg")


def plot_risks(risks):
    figure, axes = pyplot.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
    for axis, kind in zip(axes, ("training", "held_out"), strict=True):
        for name, (colour, line) in STYLES.items():
            curve = risks["recipes"][name][kind]
            axis.plot(range(1, len(curve) + 1), curve, line, c=colour, label=name)
        axis.set(title=kind.replace("_", " "), xlabel="features")
    axes[0].set_ylabel("risk, nats")
    axes[0].legend()
    save(figure, "risk.svg")


def main():
    results = json.loads(subprocess.check_output(ROOT / "build/tests/bin/papers_experiments"))
    print_classification(results["classification"])
    print_risks("pixels, aligned", results["pixels"])
    print_risks("spectra, turned and relit", results["spectra"])
    print_served(results["served"])
    PLOTS.mkdir(exist_ok=True)
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "bearings", "font.size": 9})
    plot_posteriors(results["posteriors"])
    plot_first_feature(results["pixels"])
    plot_risks(results["pixels"])


if __name__ == "__main__":
    main()
