"""Each method on a small and a large survey: training, start-up, and a frame through each command."""

import shutil

from rig import CLIENT_CORE, MOUNT, SERVER_CORE, Server, floor_us, images, on_core, row, rows, run, table
from ways_in import decode_file

PANORAMA = ["--panorama", *MOUNT]


def _without_camera(rig, manifest):
    folder = rig.folder / f"{manifest.parent.name}-no-camera"
    shutil.copytree(manifest.parent, folder, ignore=shutil.ignore_patterns("camera.yaml"), dirs_exist_ok=True)
    return folder / manifest.name


def _measure(rig, name, survey, drive, camera):
    model, views, frames = rig.folder / "method/site.model", len(rows(survey)), len(rows(drive))
    train = ["train", survey, "--out", model, "--method", name.split(",")[0], *camera]
    train_s = run(*on_core(SERVER_CORE, rig.server, *train))[1]
    evaluate = ["evaluate", drive, "--model", model, "--mode", "track", *camera]
    evaluate_us = 1e6 * run(*on_core(SERVER_CORE, rig.server, *evaluate))[1] / frames
    with Server(rig, model.parent) as server:

        def replay_us(mode):
            replay = ["replay", drive, "--server", server.address, "--model", "site", "--mode", mode, *camera]
            before = server.cpu_s()
            run(*on_core(CLIENT_CORE, rig.client, *replay))
            return 1e6 * (server.cpu_s() - before) / frames

        track_us, single_us = replay_us("track"), replay_us("single")
    peer_us = floor_us(images(drive), decode_file)
    costs = track_us, track_us / peer_us, single_us, single_us / peer_us, evaluate_us
    row(name, views, train_s, model.stat().st_size / views / 1e3, server.start_s, *costs)


def methods(rig):
    """`evaluate` is the whole command's CPU time over its frames, start-up included."""
    frame = "tracked µs", "/ floor", "no prior µs", "/ floor", "evaluate µs"
    table("method", "views", "training s", "KB a view", "start-up s", *frame)
    drive = rig.drive()
    for spacing in (1.8, 0.75):
        grid = rig.simulate(f"grid-{spacing}", "grid", "--spacing", spacing)
        _measure(rig, "fast", grid, drive, MOUNT)
        _measure(rig, "fast, no camera", _without_camera(rig, grid), _without_camera(rig, drive), [])
        for name in ("pca", "kpca", "apex"):
            _measure(rig, name, grid, drive, MOUNT)
    drive = rig.simulate("panorama-drive", "drive", "--seed", 1, *PANORAMA)
    for views in (300, 3000):
        survey = rig.simulate(f"panorama-{views}", "scatter", "--views", views, *PANORAMA)
        _measure(rig, "fast, panoramas", survey, drive, PANORAMA)
        _measure(rig, "supervised", survey, drive, PANORAMA)
