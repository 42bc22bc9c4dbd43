"""From image messages to files."""

from typing import Any

import numpy as np

from bearings._images import encode, shrink
from bearings.bag.errors import BagError

# Twice what training keeps of an ordinary lens or a panorama, so that shrinking twice loses nothing.
_SMALLEST_SIZE = (480, 256)
_JPEG_QUALITY = 95

# Bytes for a pixel, and the one that holds its brightness if one does.
_ENCODINGS: dict[str, tuple[int, int | None]] = {
    **dict.fromkeys(("mono8", "8UC1"), (1, 0)),
    **dict.fromkeys(("rgb8", "bgr8", "8UC3"), (3, None)),
    **dict.fromkeys(("rgba8", "bgra8", "8UC4"), (4, None)),
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), (2, 0)),
    **dict.fromkeys(("uyvy", "yuv422"), (2, 1)),
    **{f"bayer_{pattern}8": (1, 0) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
    "mono16": (2, 1),
}
_SIGNATURES = {b"\xff\xd8": ".jpg", b"\x89P": ".png"}


def is_picture(message: Any) -> bool:
    """As opposed to a depth image, or an encoding that is not read here."""
    if hasattr(message, "encoding"):
        return message.encoding in _ENCODINGS
    depth = any(word in message.format for word in ("Depth", "16UC1", "32FC1"))
    return not depth and bytes(message.data[:2]) in _SIGNATURES


def image_file(message: Any) -> tuple[str, bytes] | None:
    """The suffix and the bytes; None if the message is damaged. Compressed images stay as they are."""
    if not hasattr(message, "encoding"):
        suffix = _SIGNATURES.get(bytes(message.data[:2]))
        return (suffix, message.data.tobytes()) if suffix else None
    if message.encoding not in _ENCODINGS:
        raise BagError(f"the images' encoding is '{message.encoding}', not one of {', '.join(_ENCODINGS)}")
    size, brightness = _ENCODINGS[message.encoding]
    height, width, step = message.height, message.width, message.step
    if min(width, height) < 2 or step < width * size or len(message.data) < height * step:
        return None
    pixels = (
        message.data[: height * step].reshape(height, step)[:, : width * size].reshape(height, width, size)
    )
    if brightness is not None:
        pixels = pixels[:, :, 0 if message.encoding == "mono16" and message.is_bigendian else brightness]
    if message.encoding.startswith("bayer"):  # Every 2x2 cell has each colour.
        cells = pixels[: height // 2 * 2, : width // 2 * 2].reshape(height // 2, 2, width // 2, 2)
        pixels = (cells.sum(axis=(1, 3), dtype=np.uint16) // 4).astype(np.uint8)
    grey = shrink(pixels, "rgb" if message.encoding.startswith("rgb") else "bgr", _SMALLEST_SIZE)
    return ".jpg", encode(grey, _JPEG_QUALITY)
